"""The slurs that keep a snippet out of the game, whoever wrote it."""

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
    r")(?:'?[sz])?\b"
)


def has_slur(text: str) -> bool:
    return _SLUR.search(text.lower()) is not None
