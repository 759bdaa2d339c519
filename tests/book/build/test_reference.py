from nbformat import v4

from corefadapt.book.build.notebooks import RECORD
from corefadapt.book.build.reference import code_table


def test_the_record_gives_the_code_and_the_minutes_of_each_page_that_ran():
    records = {
        "new": {"commit": "abc1234", "code": "0f0f", "seconds": 90},
        "old": {"seconds": 6},
        "unrun": None,
    }
    pages = {stage: v4.new_notebook(metadata={RECORD: own}) for stage, own in records.items()}
    assert code_table(pages).splitlines()[2:] == [
        "| [new](new.ipynb) | abc1234 | 0f0f | 1.5 |",
        "| [old](old.ipynb) | not recorded | not recorded | 0.1 |",
    ]
