"""What the type of a span says in brat: nothing, its entity's type, or its chain."""

import re

GENERIC = "Mention"

# brat takes few characters in a type. A final digit would make it the name of a chain.
_UNFIT = re.compile(rf"[^A-Za-z0-9_-]|_(?=x[0-9A-F]{{4}})|[0-9]\Z|\A-|\AM(?={GENERIC[1:]}\Z)")
_ESCAPED = re.compile(r"_x((?:10|[1-9A-F])?[0-9A-F]{4})_")
# LitBank puts the form of the mention before the type of its entity.
_FORM = re.compile(r"\A(?:PROP|NOM|PRON)_(?=[A-Z]{3}\Z)")


def names_chain(span_type: str) -> bool:
    """Whether a span type is numbered, as `Ada-0` and `chain7` are, and types of entity are not."""
    return span_type[-1] in "0123456789"


def span_type(entity_type: str) -> str:
    """The span type that stands for an entity's type."""
    return _UNFIT.sub(lambda unfit: f"_x{ord(unfit[0]):04X}_", entity_type) or GENERIC


def entity_type(span_type: str) -> str:
    """The entity's type that a span type stands for, with "" for none."""
    if span_type == GENERIC:
        return ""
    return _ESCAPED.sub(lambda escaped: chr(int(escaped[1], 16)), _FORM.sub("", span_type))
