"""The book's MyST as the plain Markdown that Jupyter shows, with no link that would be dead."""

import posixpath
import re
from collections.abc import Collection
from functools import cache
from pathlib import Path

from pybtex.database import parse_file

_BOX = re.compile(r"^```\{admonition\} (.*)\n(?::[\w-]+:.*\n)*((?s:.*?))^```$", re.MULTILINE)
# Code and mathematics come first, so that nothing inside them is taken for a link.
_INLINE = re.compile(
    r"(?s:```.*?```|\$\$.*?\$\$)|`[^`]*`|\$[^$\n]*\$"
    r"|\{(?P<role>[a-z:]+)\}`(?P<content>[^`]*)`"
    r"|\[(?P<text>[^]]*)\]\((?!\w+:)(?P<target>[^)\s]+)\)"
)
_TITLE = re.compile(r"^(?:# )?# (?!%%|-|jupyter:)(\S.*)", re.MULTILINE)
_bibliography = cache(parse_file)


def _citation(root: Path, key: str, form: str) -> str:
    entry = _bibliography(root / "book" / "references.bib", encoding="utf-8").entries[key.strip()]
    names = [" ".join(p.prelast_names + p.last_names) for p in entry.persons["author"]]
    authors = " and ".join(names) if len(names) < 3 else f"{names[0]} et al."
    text, fields = form.format(authors, entry.fields["year"]), entry.fields
    address = f"https://doi.org/{fields['doi']}" if "doi" in fields else fields.get("url")
    return f"[{text}]({address})" if address else text


def _unboxed(box: re.Match[str]) -> str:
    lines = [f"**{box[1]}**", "", *box[2].strip().splitlines()]
    return "\n".join(f"> {line}".rstrip() for line in lines)


def plain_markdown(myst: str, root: Path, beside: Collection[str], online: str) -> str:
    """Rewrite a notebook's Markdown cell.

    A link stays if it leads to one of the notebooks `beside` this one. Any other leads to the
    page's source under the address `online`, or without one is left as text.
    """

    def link(text: str, target: str) -> str:
        page, _, section = target.partition("#")
        if not page:
            return text
        page = posixpath.normpath(posixpath.join("/notebooks", page))[1:]
        folder, stem = posixpath.split(posixpath.splitext(page)[0])
        source = f"{folder}/{stem}.{'py' if folder == 'notebooks' else 'md'}"
        if not text:
            title = (root / source).is_file() and _TITLE.search((root / source).read_text("utf-8"))
            text = f"“{title[1] if title else stem}”"
        if folder == "notebooks" and stem in beside:
            return f"[{text}]({stem}.ipynb)"
        return f"[{text}]({online}/{source}{f'#{section}' * bool(section)})" if online else text

    def inline(found: re.Match[str]) -> str:
        if found["target"]:
            return link(found["text"], found["target"])
        if not (role := found["role"]):
            return found[0]
        content = found["content"]
        if role.startswith("cite"):
            form = "{} ({})" if role == "cite:t" else "{}, {}"
            cited = "; ".join(_citation(root, key, form) for key in content.split(","))
            return cited if role == "cite:t" else f"({cited})"
        text, _, target = content.removesuffix(">").rpartition(" <")
        if role == "doc":
            return link(text, target)
        if role.startswith("py:"):
            return f"`{text or target.rpartition('.')[2]}`"
        return text or target

    return _INLINE.sub(inline, _BOX.sub(_unboxed, myst))
