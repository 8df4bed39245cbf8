"""Numbers as a rapper says them: '94, 1,000, 3rd, $20, 9's."""

import re

_NUMBER = re.compile(r"(\$?)(\d+(?:,\d{3})*)(?:\.(\d+))?(?:(st|nd|rd|th)(?![a-z]))?")
_LONGEST_NUMBER = 13  # digits; a longer one is read out digit by digit


def _words(number: int, kind: str = "cardinal") -> str:
    from num2words import num2words  # it loads every language, so only when a number turns up

    return re.sub(r",| and\b", "", num2words(number, to=kind)).replace("-", " ")


def _digits(digits: str) -> str:
    return " ".join(_words(int(digit)) if int(digit) else "oh" for digit in digits)


def _say(match: re.Match[str]) -> str:
    dollars, written, fraction, ordinal = match.groups()
    digits = written.replace(",", "")
    amount = bool(dollars or fraction or "," in written)
    if len(digits) > _LONGEST_NUMBER or (len(digits) > 1 and digits[0] == "0") or digits == "911":
        said = _digits(digits)
    elif ordinal:
        said = _words(int(digits), "ordinal")
    elif len(digits) == 3 and not digits.endswith("00") and not amount:
        # Calibres, area codes and cars: three fifty seven, three oh five.
        tens = _digits(digits[1:]) if digits[1] == "0" else _words(int(digits[1:]))
        said = f"{_digits(digits[0])} {tens}"
    else:
        said = _words(int(digits), "year" if len(digits) == 4 and not amount else "cardinal")
    if fraction:
        said += f" point {_digits(fraction)}"
    if dollars:
        said += " dollar" if written == "1" and not fraction else " dollars"
    return f" {said} "


def spell_out(word: str) -> list[str]:
    """The words that are said for one with digits in it: "2pac" is ["two", "pac"]."""
    spelled = re.sub(r" '?[sz]$", "'s", _NUMBER.sub(_say, word.strip("'")))
    return re.findall(r"[a-z]+(?:'[a-z]+)*", spelled)
