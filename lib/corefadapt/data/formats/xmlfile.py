"""XML as a tree that remembers its lines. It never expands an entity or fetches a DTD."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from xml.parsers import expat

from corefadapt.data.formats.detection import opening_text
from corefadapt.data.formats.textfile import fault, whole_text
from corefadapt.errors import CorefAdaptError
from corefadapt.runtime.memory import collector_paused

_DECLARED = re.compile(r"""\s*<\?xml[^>]*encoding=["']((?:iso|windows|latin|cp)[-\w]*)""", re.I)
_DECLARATION = re.compile(r"\A([ \t\n]+)(<\?xml\s[^>]*\?>)")
# ACE-02 quotes each span in a comment, dashes and all, which XML does not allow.
_QUOTING_COMMENT = re.compile(r'(<!-- *string *= *")([^<>]*)(" *-->)')


@dataclass
class Element:
    """An element, with its tag and attribute names in lower case and without their prefixes."""

    tag: str
    path: Path
    line: int
    attributes: dict[str, str]
    children: list["Element"] = field(default_factory=list)
    text: str = ""
    comment: str = ""

    def all(self, tag: str) -> Iterator["Element"]:
        """The elements with this tag, at any depth, in the file's order."""
        stack = [self]
        while stack:
            element = stack.pop()
            if element.tag == tag:
                yield element
            stack += reversed(element.children)

    def first(self, tag: str) -> "Element | None":
        """The first element with this tag, if any."""
        return next(self.all(tag), None)

    def get(self, attribute: str) -> str:
        """The value of an attribute, with "" for none."""
        return self.attributes.get(attribute, "")

    def blame(self, message: str) -> CorefAdaptError:
        """An error on the line of this element."""
        return fault(self.path, self.line, message)

    def number(self, name: str) -> int:
        """The offset in the child, or else the attribute, of this name."""
        child = self.first(name) if self.children else None
        value = (child.text if child else self.get(name)).strip()
        if not value.isdecimal() or len(value) > 9:
            raise self.blame(f"the {name} offset {value[:20]!r} is out of range; give a number")
        return int(value)


@lru_cache(maxsize=256)
def _local(name: str) -> str:
    return name.rpartition(":")[2].lower()


def _declared_encoding(path: Path) -> str:
    # Read as bytes, so that a byte-order mark hides a declaration that is out of date.
    declared = _DECLARED.match(opening_text(path, "ascii"))
    try:
        return codecs.lookup(declared[1]).name if declared else ""
    except LookupError:
        raise fault(path, 1, "the declared encoding is unknown; save the file as UTF-8") from None


@collector_paused()
def parse_xml(path: Path) -> Element:
    """The root element of a file."""
    text = whole_text(path, _declared_encoding(path))
    text = _DECLARATION.sub(r"\2\1", text)  # expat would refuse it after a blank line.
    parser = expat.ParserCreate()
    parser.buffer_text = True
    stack = [Element("", path, 0, {})]

    def start(tag: str, attributes: dict[str, str]) -> None:
        named = {_local(name): value for name, value in attributes.items()}
        element = Element(_local(tag), path, parser.CurrentLineNumber, named)
        stack[-1].children.append(element)
        stack.append(element)

    def characters(data: str) -> None:
        if not stack[-1].children:
            stack[-1].text += data

    def comment(data: str) -> None:
        stack[-1].comment = data

    def refuse_entity(name: str, *_: object) -> None:
        message = f"the XML entity {name!r} is not expanded, for safety; write out its text"
        raise fault(path, parser.CurrentLineNumber, message)

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: stack.pop()
    parser.CharacterDataHandler = characters
    parser.CommentHandler = comment
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    text = _QUOTING_COMMENT.sub(lambda m: m[1] + m[2].replace("-", "- ") + m[3], text)
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        message = f"the XML is not well formed ({expat.ErrorString(error.code)}); correct it"
        raise fault(path, error.lineno, message) from error
    return stack[0].children[0]
