import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("game", "0003_fill_participants"),
    ]

    operations = [
        migrations.AlterField(
            model_name="game",
            name="participant",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="games",
                to="game.participant",
            ),
        ),
        migrations.AlterField(
            model_name="bestscore",
            name="participant",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, to="game.participant"
            ),
        ),
        migrations.AlterField(
            model_name="snippet",
            name="source_text",
            field=models.TextField(),
        ),
        migrations.AlterField(
            model_name="snippet",
            name="number",
            field=models.PositiveBigIntegerField(),
        ),
        migrations.RemoveField(
            model_name="bestscore",
            name="player",
        ),
        migrations.RemoveField(
            model_name="game",
            name="player",
        ),
        migrations.AddConstraint(
            model_name="snippet",
            constraint=models.UniqueConstraint(fields=("study", "number"), name="snippet_number"),
        ),
        migrations.AddConstraint(
            model_name="game",
            constraint=models.UniqueConstraint(
                condition=models.Q(("ended_at", None)),
                fields=("participant",),
                name="one_unfinished_game",
            ),
        ),
    ]
