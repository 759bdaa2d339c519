"""Turning a notebook into a page: drop-down solutions, described figures and its provenance."""

import base64
import copy
import hashlib
import json
import re
from pathlib import Path

from nbformat import NotebookNode, v4

from corefadapt.book.build import notebooks
from corefadapt.book.chapter.parameters import Parameter, changed

KEPT = "This page was not run in this build. It is kept from an earlier build in this folder."
PUBLISHED = "This page was not run in this build. It shows the published run."
NOT_RUN = "This page has not been run, so it shows no results."

_FOLDED = ("solution", "parameters")
_AIMS = "You will learn"
# A passage that is all in italics, as a result's setting is.
_CAPTION = re.compile(r"\*(?:[^*]|\\\*)+\*")


def _describe_figure(output: NotebookNode, folder: Path) -> None:
    """MyST-NB drops an output's alt text, and keeps that of an image directive."""
    about = output.get("metadata", {}).get("image/png", {})
    if "alt" not in about:
        return
    png = output.data["image/png"]
    images = {" wide": png, " phone": about["phone"]} if "phone" in about else {"": png}
    directives = []
    for screen, image in images.items():
        name = f"figure-{hashlib.sha256(image.encode()).hexdigest()[:16]}.png"
        (folder / name).write_bytes(base64.b64decode(image))
        options = {"alt": " ".join(about["alt"].split()), "class": f"figure-output{screen}"}
        options |= {"width": f"{about['width']}px"} if "width" in about else {}
        lines = [f":{key}: {json.dumps(own, ensure_ascii=False)}" for key, own in options.items()]
        directives += [f"```{{image}} {name}", *lines, "```"]
    output.data = {"text/markdown": "\n".join(directives)}
    output.metadata = {}


def _answer_first(cells: list[NotebookNode]) -> list[NotebookNode]:
    """A chapter computes its answer last, and the page shows it under the question."""
    answers = [cell for cell in cells if "answer" in notebooks.tags(cell)]
    if not answers:
        return cells
    first, *rest = (cell for cell in cells if cell not in answers)
    for cell in answers:
        cell.metadata["tags"] = ["answer", "remove-input"]
    question, mark, aims = first.source.partition(_AIMS)
    return [v4.new_markdown_cell(question), *answers, v4.new_markdown_cell(mark + aims), *rest]


def take_provenance(page: NotebookNode) -> list[str]:
    """Take what the cell tagged `setup` says of the run. A warning, in bold, stays."""
    taken = []
    for cell in (cell for cell in page.cells if "setup" in notebooks.tags(cell)):
        for output in list(cell.outputs):
            if "**" not in (text := output.get("data", {}).get("text/markdown", "**")):
                taken.append(text)
                cell.outputs.remove(output)
    return taken


def write_page(
    notebook: NotebookNode, known: dict[str, Parameter], mark: str, ending: str, path: Path
) -> None:
    """Write the notebook as the book shows it: `mark` in a box under its title, `ending` last."""
    page, cells = copy.deepcopy(notebook), []
    used = page.metadata.pop(notebooks.RECORD, {}).get("parameters", {})
    settings = changed(used, {name: parameter.default for name, parameter in known.items()})
    path.parent.mkdir(parents=True, exist_ok=True)
    for cell in _answer_first(page.cells):
        cells.append(cell)
        tags = notebooks.tags(cell)
        if "notes" in tags and cell.cell_type == "markdown":
            cell.source = f":::{{div}} speaker-notes\n{cell.source}\n:::"
        if any(tag.startswith("remove-") for tag in tags):
            continue
        for kind in set(_FOLDED) & set(tags):
            prompts = {f"code_prompt_{verb}": f"{verb.title()} {kind}" for verb in ("show", "hide")}
            cell.metadata.update(tags=[kind, "hide-cell"], mystnb=prompts)
        if "parameters" in tags:
            link = f"{{ref}}`Download and run this chapter <run-{path.stem}>`."
            cells.append(v4.new_markdown_cell(link))
    if said := " ".join(take_provenance(page) + [f"This run set {settings}."] * bool(settings)):
        ending += f"\n\n:::{{dropdown}} Where this page's numbers come from\n{said}\n:::"
    page.cells = [*cells, v4.new_markdown_cell(ending)]
    for output in notebooks.outputs(page):
        _describe_figure(output, path.parent)
        if _CAPTION.fullmatch(text := output.get("data", {}).get("text/markdown", "")):
            output.data["text/markdown"] = f":::{{div}} result-caption\n{text[1:-1]}\n:::"
    if mark:
        title, _, rest = page.cells[0].source.partition("\n")
        page.cells[0].source = f"{title}\n\n```{{warning}}\n{mark}\n```\n{rest}"
    # nbformat draws new cells' ids at random, and a page that has not changed must be the same.
    for number, cell in enumerate(page.cells):
        cell.id = f"cell-{number}"
    page.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
    notebooks.write(page, path)
