"""Data only: PostgreSQL cannot alter a table in the transaction that has just updated it."""

from typing import Any
from uuid import UUID

from django.db import migrations
from django.db.models import F, OuterRef, Subquery


def fill(apps: Any, schema_editor: Any) -> None:
    names = ("Study", "Snippet", "Participant", "Game", "Round", "BestScore")
    studies, snippets, participants, games, rounds, bests = (
        apps.get_model("game", name).objects.db_manager(schema_editor.connection.alias)
        for name in names
    )
    # Exports keep the ids that they had.
    snippets.update(number=F("id"), source_text=F("text"))
    participants.bulk_create(
        (
            participants.model(study_id=study, player_id=player, pseudonym=str(player))
            for study, player in games.values_list("study", "player").distinct()
        ),
        batch_size=1000,
    )
    own = participants.filter(study=OuterRef("study"), player=OuterRef("player"))
    for table in (games, bests):
        table.update(participant=Subquery(own.values("id")))
    for study in studies.all():
        played = rounds.filter(game__study=study)
        played.filter(number__gt=study.rounds).update(phase="sudden_death")
        # Matching would change what a study measures, so only one without guesses gets it.
        study.match_shape = not played.filter(outcome="answered").exists()
        if study.match_shape:
            study.stock_version = UUID(int=0)
        study.corpus = "starter" * (study.slug == "starter")
        study.save()


class Migration(migrations.Migration):
    dependencies = [("game", "0002_study_design")]
    operations = [migrations.RunPython(fill)]
