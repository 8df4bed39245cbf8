"""The properties of a snippet that the paper's section 5.2 measures."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, takewhile
from statistics import fmean

from commons.progress import progress
from generation.errors import GenerationError
from generation.pronunciation import is_vowel, prepare_lines, pronounce, vowels
from generation.rhymes import mark_rhymes
from generation.text import WORD, normalise

PARSE_DEPTH = "parse depth"
_PARSER = "en_core_web_sm"


class NoParserError(GenerationError):
    pass


def _lines(text: str) -> list[str]:
    return [line for line in map(normalise, text.splitlines()) if WORD.search(line)]


def _onset(word: str) -> tuple[str, ...]:
    return tuple(takewhile(lambda phoneme: not is_vowel(phoneme), pronounce(word)))


def _surface_features(lines: Sequence[str]) -> dict[str, float]:
    by_line = list(map(WORD.findall, lines))
    words = [word for line in by_line for word in line]
    pairs = [pair for line in by_line for pair in pairwise(line)]
    nuclei = [vowel for word in words for vowel in vowels(word)]
    stressed = Counter(vowel for vowel in nuclei if vowel.endswith("1"))
    shares = [count / len(words) for count in Counter(words).values()]
    return {
        "rhyme density": len({line for line, *_ in mark_rhymes(lines)}) / max(len(lines), 1),
        "assonance": max(stressed.values(), default=0) / max(len(nuclei), 1),
        "alliteration": sum(_onset(a) == _onset(b) != () for a, b in pairs) / max(len(pairs), 1),
        "word length": len(nuclei) / max(len(words), 1),
        "lexical diversity": -sum(share * math.log(share) for share in shares),
        "word repetition": sum(a == b for a, b in pairs) / max(len(pairs), 1),
    }


def text_features(texts: Sequence[str]) -> list[dict[str, float]]:
    """All but parse depth, which needs spaCy."""
    snippets = list(map(_lines, texts))
    prepare_lines(line for lines in snippets for line in lines)
    return list(map(_surface_features, progress(snippets, "Measuring")))


def parse_depths(texts: Sequence[str]) -> list[float]:
    """For each text, the mean over its lines of the longest path from a root to a word."""
    try:
        import spacy

        parser = spacy.load(_PARSER, enable=["tok2vec", "parser"])
    except (ImportError, OSError) as error:
        raise NoParserError(
            "Parse depth is left out. It needs the `syntax` extra (spaCy), and then: "
            f"python -m spacy download {_PARSER}"
        ) from error
    snippets = list(map(_lines, texts))
    # Lines of one length take the parser the same number of steps.
    lines = sorted({line for snippet in snippets for line in snippet}, key=lambda s: (len(s), s))
    parses = progress(parser.pipe(lines), "Parsing", len(lines))
    depths = {
        line: max((len(list(word.ancestors)) for word in parse if not word.is_punct), default=0)
        for line, parse in zip(lines, parses, strict=True)
    }
    return [fmean([depths[line] for line in snippet] or [0]) for snippet in snippets]


def all_features(texts: Sequence[str]) -> tuple[list[dict[str, float]], list[str]]:
    """Each text's, and a note if parse depth is left out."""
    features = text_features(texts)
    try:
        depths = parse_depths(texts)
    except NoParserError as error:
        return features, [str(error)]
    return [found | {PARSE_DEPTH: depth} for found, depth in zip(features, depths, strict=True)], []
