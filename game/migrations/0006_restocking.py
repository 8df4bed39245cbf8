import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("game", "0005_outages_and_versions"),
    ]

    operations = [
        migrations.CreateModel(
            name="Artifact",
            fields=[
                ("sha256", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("content", models.BinaryField()),
            ],
        ),
        migrations.AddField(
            model_name="generator",
            name="corpus",
            field=models.CharField(blank=True, max_length=50),
        ),
        migrations.AddField(
            model_name="generator",
            name="corpus_sha256",
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.AddField(
            model_name="generator",
            name="most_stock",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="job",
            name="generator",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="jobs",
                to="game.generator",
            ),
        ),
        migrations.AddField(
            model_name="job",
            name="queue",
            field=models.CharField(default="dashboard", max_length=50),
        ),
        migrations.AlterField(
            model_name="job",
            name="kind",
            field=models.CharField(
                choices=[
                    ("preview", "Preview"),
                    ("import", "Import"),
                    ("audit", "Audit"),
                    ("fit", "Fit"),
                    ("restock", "Restock"),
                ],
                max_length=10,
            ),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state__in", ["waiting", "running"])),
                fields=("generator",),
                name="one_restocking",
            ),
        ),
    ]
