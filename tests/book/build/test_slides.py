import re

from bs4 import BeautifulSoup
from nbformat import v4

from corefadapt.book.build import notebooks
from corefadapt.book.build.slides import slides_of, write_slides
from corefadapt.runtime.resources import ROOT


def test_a_deck_has_its_sources_slides_outputs_and_notes(tmp_path):
    figure = v4.new_output("display_data", {"image/png": "AAAA", "text/plain": 'A "line"'})
    said = v4.new_output("display_data", {"text/markdown": "### Next\n[2.5](x.ipynb) on <b>"})
    cells = [
        v4.new_markdown_cell("# Title\n\n## A part (0–8)\n\n### Does it <help>?"),
        v4.new_code_cell("secret = 1", outputs=[figure]),
        v4.new_markdown_cell("Say this.", metadata={"tags": ["notes"]}),
        v4.new_code_cell(outputs=[said]),
    ]
    write_slides(v4.new_notebook(cells=cells), tmp_path / "s.html")
    page = BeautifulSoup((tmp_path / "s.html").read_text(encoding="utf-8"), "html.parser")
    title, plot, answer = page("section")
    assert (title.h1.text, plot.header.text) == ("Title", "A part (0–8)")
    assert (plot.h3.text, plot.img["alt"]) == ("Does it <help>?", 'A "line"')
    assert (plot.aside.text.strip(), "secret" in page.text) == ("Say this.", False)
    assert (answer.p.text, answer.a) == ("2.5 on <b>", None)
    assert {tag.get("src", tag.get("href"))[:5] for tag in page.select("[src], link")} == {"data:"}


def test_the_lecture_follows_the_plan_and_asks_its_questions():
    page = (ROOT / "book" / "instructors.md").read_text(encoding="utf-8")
    plan = re.findall(
        r"^\| (\d+–\d+) \| (.*) \| .* \| (.*) \|$", page.partition("## The lab")[0], re.M
    )
    slides = slides_of(notebooks.read_executed(ROOT / "notebooks" / "lecture.ipynb"))
    parts = {f"{topic} ({minutes})": question for minutes, topic, question in plan}
    assert list(dict.fromkeys(slide.part for slide in slides)) == ["", *parts]
    for part, question in parts.items():
        assert any(question in "".join(slide.body) for slide in slides if slide.part == part)
    assert [slide.body[0] for slide in slides if not slide.notes] == []
