"""The worker's side of the writer page."""

import logging
from contextlib import suppress
from dataclasses import asdict
from http import HTTPStatus
from typing import Any

from django.conf import settings

from barsorbots.celery import app
from barsorbots.writer.desk import suggest, suggester_for
from barsorbots.writer.errands import ANSWER, leave_answer
from generation.errors import GenerationError
from generation.next_line.asking import Asked
from generation.next_line.marking import mark_lines
from generation.pronunciation import forget_words

_MOST_WORDS_REMEMBERED = 100_000

logger = logging.getLogger(__name__)


def _suggestions(text: str, rhyme: str, seed: int) -> dict[str, Any]:
    asked = Asked(Asked.lines_in(text), rhyme=Asked.rhyme_in(rhyme), seed=seed)
    earlier = [*asked.lines[-4:], *filter(None, [asked.rhyme])]
    return {
        "suggestions": [
            asdict(found) | asdict(mark_lines([*earlier, found.line])[-1])
            for found in suggest(settings.WRITER_CORPUS, asked)
        ]
    }


def _marks(text: str) -> dict[str, Any]:
    return {"lines": list(map(asdict, mark_lines(text.split("\n"))))}


@app.task(name=ANSWER)
def answer_writer(ticket: str, question: dict[str, Any]) -> None:
    try:
        answer = _suggestions(**question) if "seed" in question else _marks(**question)
    except GenerationError as error:
        answer = {"error": str(error), "status": HTTPStatus.BAD_REQUEST.value}
    except Exception:
        logger.exception("The writer failed.")
        answer = {"error": "The writer failed. Try other lines.", "status": 500}
    leave_answer(ticket, answer)
    forget_words(_MOST_WORDS_REMEMBERED)
    with suppress(GenerationError):  # loaded while the visitor types a first line
        suggester_for(settings.WRITER_CORPUS)
