"""Even out the characters of scraped text, so that a word has one spelling."""

import html
import re
import unicodedata

import ftfy

# Lyrics sites swap these Cyrillic and Greek letters in, to trace copies.
_TWINS = str.maketrans(
    "\u0430\u0435\u043e\u0440\u0441\u0443\u0445\u0456\u0455\u0458\u03bf"
    "\u0410\u0412\u0415\u041a\u041c\u041d\u041e\u0420\u0421\u0422\u0425",
    "aeopcyxisjoABEKMHOPCTX",
)
_MARKS = str.maketrans("\u00b4\u02bc\u2032\u201a\u2010\u2011\u2212\u00d7", "''',---x")
_LATIN = re.compile(r"[A-Za-z]")
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
_REPAIRS = ftfy.TextFixerConfig(unescape_html=False, explain=False)


def even_characters(line: str) -> str:
    """Repairs text that was saved in the wrong encoding on its way here, too."""
    if "&" in line and ";" in line:
        line = html.unescape(line)
    if not (line.isascii() and line.rstrip().isprintable()):
        line = unicodedata.normalize("NFKC", ftfy.fix_text(line, _REPAIRS).translate(_MARKS))
        line = line.replace("\u00e2'", "'")  # what is left of an apostrophe that was half repaired
        if 2 * len(_LATIN.findall(line)) > sum(map(str.isalpha, line)):
            line = line.translate(_TWINS)
    return " ".join(_INVISIBLE.sub("", line).split())
