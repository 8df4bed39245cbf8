"""Keep what is performed, and count what is not: labels, notes, addresses and page debris."""

import re
from collections import Counter
from collections.abc import Iterator

from generation.lyrics.characters import even_characters
from generation.text import LONGEST_LINE, normalise

_SECTION = (
    r"(?:repeat )?(?:(?:pre|post|first|second|third|1st|2nd|3rd)[- ]?)?"
    r"(?:chorus|hook|verse|intro|outro|bridge|refrain|interlude|skit|part(?= [\div]+\b))"
    r"(?:/(?:chorus|hook|intro|outro))?"
    r"(?: ?#?(?:[\d/]+|one|two|three|four|five|six|seven|eight|[iv]{1,3})\b)?"
)
_TIMES = r"(?:x ?\d{1,2}|\d{1,2} ?x|\d{1,2} times)"
_DIRECTION = rf"(?:{_TIMES}|repeat\w*|twice|w/|(?:to|un?til|till?) fade|fades)"


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


# A line that matches is dropped, for the first reason that fits. Its verse ends there.
_WHOLE_LINES = {
    "header": _pattern(
        r"^(?:arti\w{1,3}|album|song|title|(?:typed|transcribed|produced|written) ?by) ?:"
    ),
    "address": _pattern(r"https?://|\bwww\.\w|\w@[\w-]+\.\w"),
    "typist's note": _pattern(r"^\*+ [^*]*$|send corrections"),
    "page debris": _pattern(
        r"^you might also like$|^see .* live$|^get tickets as low as \$\d+$|^\d*embed$"
        r"|^\d+ contributors?$|lyrics for this song have yet|^\W*instrumental\W*$"
    ),
    "section label": _pattern(
        rf"^[\[({{*]+ ?{_SECTION}\b[^\])}}]*[\])}}*]*(?: ?(?:[-+:(\[{{*]|{_DIRECTION}\b).*)?$"
        rf"|^{_SECTION}(?: ?[-:.]* ?(?:[(\[{{].*|{_DIRECTION}\b.*)?|(?::| -) ?(?:\S+ ){{0,4}}\S+)$"
    ),
    "speaker label": _pattern(r"^\[[^\]?]*\]:?(?: ?[-+] .*| ?[(\[{].*[)\]}])?$"),
    "repeat mark": _pattern(rf"^\W*(?:{_TIMES}|repeat(?: \d| {_DIRECTION}.*)?)\W*$"),
    "words the typist missed": _pattern(r"[\[({]\?+[\])}]|(?:^| )\?{2,}|\ufffd"),
}
# These are cut out of a line, and the rest of it stays.
_PARTS = {
    "page debris": re.compile(
        r"You might also like|See [^\n]{1,60} LiveGet tickets as low as \$\d+|</?[a-z]{1,6} ?/?>"
    ),
    "section label": _pattern(rf"^{_SECTION}(?: \([^)]*\))?: |\({_SECTION}\b[^()]*\)"),
    "repeat mark": _pattern(
        rf"[(\[{{*]+(?:repeat )?(?:{_TIMES}|repeat)[)\]}}*]+|(?: -)? (?:repeat )?(?:x[2-4]|[2-8]x)$"
        rf"|\((?:repeat|{_TIMES} )[^()]*\)"
    ),
    "label or direction": _pattern(
        r"\[[^\]]*\]:?|\{[^}]*\}|\(\*[^()]*\*\)|(?<![\w*])\*+[a-z\"][^*]*\*+(?!\w)|(?:<-|-+>).*"
        r"|^\([^():]{1,30}(?:\):|:\))"
    ),
}
# OHHLA writes a title as +Song Title+.
_MARKUP = _pattern(r"^>+|\( ?\)|[~_\[\]{}|]|(?<!\S)\+(?=\S)|(?<=\S)\+(?!\w)")
# Most lines are only words, and skip all of the above.
_MAY_NEED_CLEANING = _pattern(
    r"[^a-z ',.!\"-]|^\W*(?:repeat|pre|post|first|second|third|chorus|hook|verse|intro|outro|bridge"
    r"|refrain|interlude|skit|part|instrumental|see |embed)|might also|www|corrections|have yet"
)
_OPENS_SECTION = _pattern(rf"[\[(]{_SECTION}\b|{_SECTION}:")
_NAME = r"[A-Z0-9][\w.'$-]*(?: (?:[A-Z0-9&][\w.'$-]*|the|da|and)){0,3}"
_SPEAKS = re.compile(rf"({_NAME}):(?: |$)|\(({_NAME})\):?$")
_WORD_CHARACTER, _FOREIGN = re.compile(r"[^\W_]"), re.compile(r"[^\W\x00-\u024f\u1e00-\u1eff]")


class Cleaner:
    def __init__(self) -> None:
        self.lines_read = 0
        self.dropped: Counter[str] = Counter()  # whole lines, by reason
        self.trimmed: Counter[str] = Counter()  # parts of lines, by reason

    def _strip(self, line: str) -> tuple[str, str]:
        """What is left of a line, or else nothing and the reason."""
        for reason, pattern in _WHOLE_LINES.items():
            if pattern.search(line):
                return "", reason
        cut = []
        for reason, pattern in _PARTS.items():
            line, count = pattern.subn(" ", line)
            cut += [reason] * count
        if not _WORD_CHARACTER.search(line):
            return "", cut[0] if cut else "no words"
        if _FOREIGN.search(line):
            return "", "not in the Latin alphabet"
        self.trimmed.update(cut)
        return _MARKUP.sub(" ", line).strip(), ""

    def _without_speaker(self, line: str, speakers: set[str], opens_verse: bool) -> str:
        """Capitalised words before a colon, or alone in brackets, may as well be lyrics."""
        if not (label := _SPEAKS.match(line)):
            return line
        rest = line[label.end() :]
        if (label[1] or label[2]) in speakers or (not rest and (opens_verse or label[1])):
            self.trimmed["speaker label"] += bool(rest)
            return rest
        return line

    def _lines(self, text: str, artist: str) -> Iterator[str]:
        """Normalised lines, and an empty one wherever a verse ends."""
        lines = list(map(even_characters, text.split("\n")))
        labels = [label for line in lines if (label := _SPEAKS.match(line))]
        turns = Counter(label[1] for label in labels if label[1])
        names = {label[1] or label[2] for label in labels}
        speakers = {name for name in names if turns[name] > 1 or name in artist}
        kept = ""
        for line in lines:
            opens_verse, kept, reason = not kept, line, ""
            if len(line) > 2 * LONGEST_LINE:
                kept, reason = "", "too long for a line"
            elif _MAY_NEED_CLEANING.search(line):
                kept, reason = self._strip(line)
                if kept and not (kept := self._without_speaker(kept, speakers, opens_verse)):
                    reason = "speaker label"
                if _OPENS_SECTION.match(line):
                    yield ""
            kept = normalise(kept)
            if len(kept) > LONGEST_LINE:
                kept, reason = "", "too long for a line"
            elif not _WORD_CHARACTER.search(kept):
                kept, reason = "", reason or "no words"
            if line:
                self.lines_read += 1
                self.dropped[reason] += not kept
            yield kept

    def verses(self, text: str, artist: str) -> list[list[str]]:
        verses: list[list[str]] = [[]]
        for line in self._lines(text, artist):
            if line:
                verses[-1].append(line)
            else:
                verses.append([])
        return [verse for verse in verses if verse]
