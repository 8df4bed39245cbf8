"""A study's texts, and where they came from."""

from django.db import models

from game.models.study import Study


class Generator(models.Model):
    """One model with one way of decoding. Other weights or settings are another generator."""

    study = models.ForeignKey(Study, models.PROTECT, related_name="generators")
    name = models.CharField(max_length=100)
    kind = models.CharField(max_length=50)
    description = models.CharField(max_length=300, help_text="Shown to players at the reveal.")
    checkpoint_sha256 = models.CharField(max_length=64)  # empty where the weights are unknown
    corpus = models.CharField(max_length=50, blank=True)  # if it learned from one
    corpus_sha256 = models.CharField(max_length=64, blank=True)  # empty for the built-in one
    most_stock = models.PositiveIntegerField(default=0)  # that workers may bring it to
    decoding = models.JSONField(default=dict)
    rejections = models.JSONField(
        default=dict, help_text="How many samples were rejected, for each reason."
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="generator_name")]

    def __str__(self) -> str:
        return self.name


class Artifact(models.Model):
    """A checkpoint or a corpus that a generator needs, gzipped."""

    sha256 = models.CharField(max_length=64, primary_key=True)
    content = models.BinaryField()

    def __str__(self) -> str:
        return self.sha256


class Snippet(models.Model):
    class Use(models.TextChoices):
        PLAY = "play"
        RETIRED = "retired"
        TRAINING = "training"  # a real text that a generator has learned from, or was shown
        TWIN = "twin"  # an imported round's spelling of a text that the study has already

    study = models.ForeignKey(Study, models.PROTECT, related_name="snippets", db_index=False)
    number = models.PositiveBigIntegerField()  # its id in exports
    generator = models.ForeignKey(Generator, models.PROTECT, null=True, related_name="snippets")
    source_text = models.TextField()  # as it was written
    text = models.TextField()  # as it is shown
    rhymes = models.JSONField(default=list, help_text="[line, start, end, group] for each rhyme.")
    credit = models.CharField(max_length=300, blank=True)
    seed = models.BigIntegerField(null=True)
    temperature = models.FloatField(null=True)
    template = models.JSONField(null=True)
    copies = models.PositiveIntegerField(default=1)  # how often its source gave this very text
    use = models.CharField(max_length=10, choices=Use, default=Use.PLAY)
    # The generator whose stock a real snippet was chosen to look like.
    matched_to = models.ForeignKey(Generator, models.PROTECT, null=True, related_name="matches")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="snippet_number")]

    def __str__(self) -> str:
        return f"snippet {self.number}"
