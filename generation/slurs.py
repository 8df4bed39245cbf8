"""The slurs that keep a snippet out of the game, whoever wrote it, and the words to star out."""

import re

# Stems, each with optional plural or possessive. Some have a harmless sense ("a chink of light");
# losing those lines costs little, and real and generated text lose them alike.
_SLUR = re.compile(
    r"\b(?:"
    r"nigg(?:er|a|ah|ar|uh|ur)|negr(?:o|oe|ess)|dark(?:y|ey|ie)|coon|sambo|pick?aninn(?:y|ie)"
    r"|mulatto|mulattoe|half-?breed|kaff?ir|hottentot|wog|golliwog|injun|redskin|squaw|cool(?:ie|y)"
    r"|chink|chinam[ae]n|chinee|jap|gook|paki|raghead|towelhead|kike|yid|sheen(?:y|ie)|jewess"
    r"|dago|dagoe|wop|spic|wetback|beaner|g[iy]ps(?:y|ie)|fag|fagg?ot|dyke|trann(?:y|ie)"
    r"|retard|retarded|spastic"
    r")(?:'?[sz])?\b",
    re.IGNORECASE,
)
_SWEARING = re.compile(
    r"\b(?:[a-z]*(?:fuck|bitch)[a-z]*|(?:bull|horse|dip|ape)?shit(?:s|z|ty|tin'?g?|ted|head)?"
    r"|(?:cunt|twat|whore|hoe|slut|dick|dickhead|cock|cocksucker|wanker|bastard|tit|asshole|arsehole)[sz]?"
    r"|(?:dumb|jack|bad)?ass(?:es)?|arse|puss(?:y|ies)|titt(?:y|ies)|piss(?:ed|ing?)?|goddamn?(?:ed)?)\b",
    re.IGNORECASE,
)


def has_slur(text: str) -> bool:
    return _SLUR.search(text) is not None


def is_explicit(text: str) -> bool:
    return has_slur(text) or _SWEARING.search(text) is not None


def _starred(word: re.Match[str]) -> str:
    return word[0][0].ljust(len(word[0]), "*")


def mask_slurs(text: str) -> str:
    return _SLUR.sub(_starred, text)


def mask_swearing(text: str) -> str:
    return _SWEARING.sub(_starred, text)
