import django.db.models.deletion
from django.db import migrations, models

import game.ids


class Migration(migrations.Migration):
    dependencies = [
        ("game", "0004_require_participants"),
    ]

    operations = [
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Outage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("began_at", models.DateTimeField()),
                ("ended_at", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="round",
            name="only_answers_are_right_or_wrong",
        ),
        migrations.AddField(
            model_name="game",
            name="version",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AlterField(
            model_name="game",
            name="id",
            field=models.UUIDField(default=game.ids.new_id, primary_key=True, serialize=False),
        ),
        migrations.AlterField(
            model_name="round",
            name="id",
            field=models.UUIDField(default=game.ids.new_id, primary_key=True, serialize=False),
        ),
        migrations.AlterField(
            model_name="round",
            name="real_snippet",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="pairings",
                to="game.snippet",
            ),
        ),
        migrations.AddConstraint(
            model_name="round",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(
                        ("correct__isnull", False),
                        ("guess__in", ["real", "generated"]),
                        ("outcome", "answered"),
                    ),
                    models.Q(
                        ("correct", None),
                        ("guess", ""),
                        ("outcome__in", ["open", "timeout", "void"]),
                    ),
                    _connector="OR",
                ),
                name="only_answers_are_right_or_wrong",
            ),
        ),
    ]
