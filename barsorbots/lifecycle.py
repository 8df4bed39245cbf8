"""What a researcher does to a study: design it, launch it, close it, clone it, retire a snippet."""

from collections.abc import Collection, Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from barsorbots.errors import StudyError
from barsorbots.stocking import Stock, source_of
from commons.progress import progress
from game.models import Game, Round, Snippet, Study
from game.models.study import DESIGN_FIELDS
from game.rules import Outcome
from game.stock import decks_of

FROZEN = "Its settings froze at the first guess. Clone the study to change them."
_PRESENTATION = {"lower_case", "masking"}
_NOT_COPIED = {"id", "study_id", "generator_id", "matched_to_id", "_state"}


def validate(study: Study) -> None:
    try:
        study.full_clean()
    except ValidationError as error:
        faults = [f"{name}: {' '.join(causes)}" for name, causes in error.message_dict.items()]
        raise StudyError(" ".join(faults)) from None


def new_study(slug: str, design: Mapping[str, Any], *, draft: bool) -> Study:
    """Checked, and not yet saved."""
    status = Study.Status.DRAFT if draft else Study.Status.LIVE
    validate(study := Study(slug=slug, status=status, **{"title": slug, **design}))
    return study


def discard_trial_games(study: Study, refusal: str = FROZEN) -> None:
    """A draft's previews, or games with no guess yet, must not outlive the design they had."""
    games = Game.objects.filter(study=study, origin="")
    list(games.select_for_update().values_list("id"))  # waits for a guess that is on its way in
    guessed = Round.objects.filter(game__in=games, outcome=Outcome.ANSWERED)
    if not study.is_draft and (guessed.exists() or study.withdrawals.exists()):
        raise StudyError(refusal)
    study.participants.exclude(games__origin__gt="").delete()


def redesign(stock: Stock, design: Mapping[str, Any]) -> bool:
    """Change the design in memory. If this says that it differs, discard the trial games."""
    study = stock.study
    if not (changed := {name for name, value in design.items() if getattr(study, name) != value}):
        return False
    if study.is_frozen:
        raise StudyError(FROZEN)
    for name in changed:
        setattr(study, name, design[name])
    validate(study)
    if changed & _PRESENTATION:
        stock.present_again()
    return True


def configure(study: Study, design: Mapping[str, Any]) -> None:
    if redesign(stock := Stock(study), design):
        with stock.saving():
            discard_trial_games(study)


@transaction.atomic
def set_status(study: Study, status: str) -> None:
    current = Study.objects.select_for_update(no_key=True).get(pk=study.pk)
    if status == Study.Status.LIVE and not decks_of(current).can_deal:
        raise StudyError("A study needs real texts and generated ones before it can be played.")
    if current.is_draft:
        discard_trial_games(current)
    study.status = status
    study.save(update_fields=["status"])


@transaction.atomic
def delete_draft(study: Study) -> None:
    """A study that has been launched may hold people's answers, and is never deleted."""
    if not Study.objects.select_for_update().get(pk=study.pk).is_draft:
        raise StudyError("Only a draft can be deleted. Close the study instead.")
    for owned in (study.participants, study.snippets, study.generators):
        owned.all().delete()
    study.delete()


def _copied(record: object) -> dict[str, Any]:
    return {name: value for name, value in vars(record).items() if name not in _NOT_COPIED}


def clone(study: Study, slug: str, design: Mapping[str, Any]) -> Study:
    """A draft with the same design and texts, but no players or completion code."""
    kept = {name: getattr(study, name) for name in (*DESIGN_FIELDS, "corpus")}
    old, new = (
        Stock(study),
        Stock(new_study(slug, kept | {"completion_code": "", **design}, draft=True)),
    )
    for generator in old.generators.values():
        new.generator(**_copied(generator))
    for snippet in progress(old.snippets, "Copying texts"):
        if snippet.use != Snippet.Use.TWIN:
            new.copy(source_of(snippet), **_copied(snippet))
    new.save()
    return new.study


def set_retired(study: Study, numbers: Collection[int], *, retired: bool) -> None:
    """A retired snippet is dealt no more. Its earlier rounds stay in the export and the fit."""
    stock, uses = Stock(study), (Snippet.Use.PLAY, Snippet.Use.RETIRED)
    chosen = [s for s in stock.snippets if s.number in numbers and s.use in uses]
    if unknown := set(numbers) - {snippet.number for snippet in chosen}:
        raise StudyError(f"The study has no snippet {min(unknown)} that it could deal.")
    for snippet in chosen:
        snippet.use = uses[retired]
    if not all(map(stock.in_play, set(map(source_of, chosen)))):
        raise StudyError("That is the last text of its source. Close the study instead.")
    stock.save()
