import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("game", "0001_initial"),
    ]

    operations = [
        migrations.RenameField(
            model_name="study",
            old_name="safe_rounds",
            new_name="rounds",
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("preview", "Preview"),
                            ("import", "Import"),
                            ("audit", "Audit"),
                            ("fit", "Fit"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("subject", models.CharField(blank=True, max_length=255)),
                ("file", models.BinaryField(default=b"")),
                ("result", models.JSONField(null=True)),
                ("error", models.TextField(blank=True)),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Participant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("pseudonym", models.CharField(max_length=200)),
                ("expertise", models.PositiveSmallIntegerField(null=True)),
                ("prolific_pid", models.CharField(blank=True, max_length=64)),
                ("prolific_study", models.CharField(blank=True, max_length=64)),
                ("prolific_session", models.CharField(blank=True, max_length=64)),
            ],
        ),
        migrations.CreateModel(
            name="Withdrawal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("rounds", models.PositiveIntegerField()),
                ("recruit_hash", models.CharField(blank=True, max_length=64)),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="bestscore",
            name="one_best_score",
        ),
        migrations.RemoveConstraint(
            model_name="game",
            name="one_unfinished_game",
        ),
        migrations.AddField(
            model_name="game",
            name="imported_id",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AddField(
            model_name="game",
            name="origin",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AddField(
            model_name="round",
            name="asked",
            field=models.CharField(blank=True, max_length=10),
        ),
        migrations.AddField(
            model_name="round",
            name="confidence",
            field=models.PositiveSmallIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="round",
            name="imported_id",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AddField(
            model_name="round",
            name="phase",
            field=models.CharField(default="main", max_length=12),
        ),
        migrations.AddField(
            model_name="round",
            name="real_first",
            field=models.BooleanField(null=True),
        ),
        migrations.AddField(
            model_name="round",
            name="real_snippet",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="pairings",
                to="game.snippet",
            ),
        ),
        migrations.AddField(
            model_name="snippet",
            name="copies",
            field=models.PositiveIntegerField(default=1),
        ),
        migrations.AddField(
            model_name="snippet",
            name="matched_to",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="matches",
                to="game.generator",
            ),
        ),
        migrations.AddField(
            model_name="snippet",
            name="number",
            field=models.PositiveBigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="snippet",
            name="source_text",
            field=models.TextField(null=True),
        ),
        migrations.AddField(
            model_name="snippet",
            name="use",
            field=models.CharField(
                choices=[
                    ("play", "Play"),
                    ("retired", "Retired"),
                    ("training", "Training"),
                    ("twin", "Twin"),
                ],
                default="play",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="attention_checks",
            field=models.PositiveSmallIntegerField(
                default=0,
                help_text="Extra rounds that say what to answer. Whoever fails one is not fitted.",
                validators=[
                    django.core.validators.MinValueValidator(0),
                    django.core.validators.MaxValueValidator(20),
                ],
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="completion_code",
            field=models.CharField(
                blank=True,
                help_text="Prolific's code, shown at the end. With one, only Prolific's link lets people in.",
                max_length=50,
                validators=[
                    django.core.validators.RegexValidator(
                        "\\A[A-Za-z0-9_-]*\\Z", "Give the code alone, not its link."
                    )
                ],
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="confidence",
            field=models.BooleanField(
                default=False, help_text="Ask how sure each guess is, on three levels."
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="consent",
            field=models.TextField(
                blank=True,
                help_text="Your own consent text. The notice of what is recorded always follows it.",
                validators=[django.core.validators.MaxLengthValidator(5000)],
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="content_warning",
            field=models.TextField(
                blank=True,
                help_text="Shown before players agree. Explicit texts get one by default.",
                validators=[django.core.validators.MaxLengthValidator(5000)],
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="corpus",
            field=models.CharField(blank=True, max_length=50),
        ),
        migrations.AddField(
            model_name="study",
            name="debrief",
            field=models.TextField(
                blank=True,
                help_text="Shown when a game ends.",
                validators=[django.core.validators.MaxLengthValidator(5000)],
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="expertise_question",
            field=models.CharField(
                blank=True,
                help_text="Asked once, and answered from “not at all” to “extremely”. For example: How familiar are you with rap?",
                max_length=300,
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="feedback",
            field=models.BooleanField(
                default=True,
                help_text="Reveal each answer. Without it, players learn only their final score.",
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="layout",
            field=models.CharField(
                choices=[
                    ("single", "One text: real or generated?"),
                    ("paired", "Two texts: which is real?"),
                    ("mixed", "Either, by a coin toss"),
                ],
                default="single",
                help_text="What a round shows.",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="leaderboard",
            field=models.BooleanField(
                default=True, help_text="Show the top ten, with stage names."
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="lower_case",
            field=models.BooleanField(
                default=True, help_text="Lower-case all texts, so that capitals are no tell."
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="masking",
            field=models.CharField(
                choices=[
                    ("slurs", "Slurs"),
                    ("explicit", "Slurs and swearing"),
                    ("none", "Nothing"),
                ],
                default="slurs",
                help_text="The English words to star out.",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="match_shape",
            field=models.BooleanField(
                default=True,
                help_text="Deal only those real texts that are shaped like the generated ones.",
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="practice_rounds",
            field=models.PositiveSmallIntegerField(
                default=0,
                help_text="They come first, with feedback, and are never fitted.",
                validators=[
                    django.core.validators.MinValueValidator(0),
                    django.core.validators.MaxValueValidator(20),
                ],
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="status",
            field=models.CharField(
                choices=[("draft", "Draft"), ("live", "Live"), ("closed", "Closed")],
                default="live",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="sudden_death",
            field=models.BooleanField(
                default=True, help_text="After those rounds, play goes on until the first miss."
            ),
        ),
        migrations.AlterField(
            model_name="generator",
            name="decoding",
            field=models.JSONField(default=dict),
        ),
        migrations.AlterField(
            model_name="generator",
            name="name",
            field=models.CharField(max_length=100),
        ),
        migrations.AlterField(
            model_name="generator",
            name="rejections",
            field=models.JSONField(
                default=dict, help_text="How many samples were rejected, for each reason."
            ),
        ),
        migrations.AlterField(
            model_name="round",
            name="dealt_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AlterField(
            model_name="round",
            name="game",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="rounds",
                to="game.game",
            ),
        ),
        migrations.AlterField(
            model_name="round",
            name="snippet",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="rounds",
                to="game.snippet",
            ),
        ),
        migrations.AlterField(
            model_name="snippet",
            name="study",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="snippets",
                to="game.study",
            ),
        ),
        migrations.AlterField(
            model_name="study",
            name="description",
            field=models.TextField(
                blank=True,
                help_text="Tells players what the texts are.",
                validators=[django.core.validators.MaxLengthValidator(5000)],
                verbose_name="instructions",
            ),
        ),
        migrations.AlterField(
            model_name="study",
            name="round_seconds",
            field=models.PositiveSmallIntegerField(
                default=15,
                help_text="The time limit for a round.",
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(3600),
                ],
                verbose_name="seconds",
            ),
        ),
        migrations.AlterField(
            model_name="study",
            name="rounds",
            field=models.PositiveSmallIntegerField(
                default=10,
                help_text="Scored rounds in a game, before any sudden death.",
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(500),
                ],
            ),
        ),
        migrations.AlterField(
            model_name="study",
            name="slug",
            field=models.SlugField(
                help_text="The end of the study's link: letters, digits, - and _.",
                unique=True,
                verbose_name="address",
            ),
        ),
        migrations.AlterField(
            model_name="study",
            name="title",
            field=models.CharField(
                help_text="The study's name, which players see.", max_length=200
            ),
        ),
        migrations.AddField(
            model_name="job",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="jobs", to="game.study"
            ),
        ),
        migrations.AddField(
            model_name="participant",
            name="player",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="participants",
                to="game.player",
            ),
        ),
        migrations.AddField(
            model_name="participant",
            name="study",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="participants",
                to="game.study",
            ),
        ),
        migrations.AddField(
            model_name="bestscore",
            name="participant",
            field=models.OneToOneField(
                null=True, on_delete=django.db.models.deletion.CASCADE, to="game.participant"
            ),
        ),
        migrations.AddField(
            model_name="game",
            name="participant",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="games",
                to="game.participant",
            ),
        ),
        migrations.AddField(
            model_name="withdrawal",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="withdrawals",
                to="game.study",
            ),
        ),
        migrations.AddConstraint(
            model_name="participant",
            constraint=models.UniqueConstraint(
                fields=("study", "player"), name="one_participant_a_browser"
            ),
        ),
        migrations.AddConstraint(
            model_name="participant",
            constraint=models.UniqueConstraint(
                condition=models.Q(("prolific_pid", ""), _negated=True),
                fields=("study", "prolific_pid"),
                name="one_run",
            ),
        ),
    ]
