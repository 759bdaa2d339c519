from nbformat import v4

from corefadapt.book.build.notebooks import RECORD
from corefadapt.book.build.record import record_page


def test_the_record_gives_the_code_and_the_minutes_of_each_page_that_ran():
    records = {
        "new": {"commit": "abc1234", "code": "0f0f", "seconds": 90, "parameters": {"k": [1]}},
        "old": {"seconds": 6, "parameters": {}},
        "unrun": None,
    }
    pages = {stage: v4.new_notebook(metadata={RECORD: own}) for stage, own in records.items()}
    assert record_page(pages).splitlines()[2:5] == [
        "| [new](/notebooks/new.ipynb) | abc1234 | 0f0f | 1.5 | k = \\[1\\] |",
        "| [old](/notebooks/old.ipynb) | – | – | 0.1 |  |",
        "",
    ]
