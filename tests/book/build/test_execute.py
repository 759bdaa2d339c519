import json

import pytest

from corefadapt.book.build import notebooks
from corefadapt.book.build.execute import Execution
from corefadapt.errors import CorefAdaptError


def execution(folder, code):
    (folder / "notebooks").mkdir(exist_ok=True)
    (folder / "notebooks" / "stage.py").write_text(f"# %%\n{code}\n")
    source = notebooks.read_source(folder, "stage")
    return Execution("stage", source, {}, {}, folder / "work", folder / "out")


def printed(*arguments):
    return json.loads(next(notebooks.outputs(execution(*arguments).run())).text)


def test_what_a_readers_module_wrote_is_flushed_when_its_kernel_ends(tmp_path):
    (tmp_path / "idea.py").write_text(
        f"log = open({str(tmp_path / 'log')!r}, 'w')\ndef fit(): pass"
    )
    code = f"import sys; sys.path.append({str(tmp_path)!r}); import idea; idea.log.write('kept')"
    execution(tmp_path, code).run()
    assert (tmp_path / "log").read_text() == "kept"


def test_a_kernel_that_is_slow_to_answer_its_shutdown_can_still_flush(tmp_path):
    code = f"""\
import pathlib, time
kernel = get_ipython().kernel
answer = kernel.control_handlers["shutdown_request"]
async def late(*request):
    await answer(*request)
    time.sleep(0.5)
    pathlib.Path({str(tmp_path / "open")!r}).write_text(str(kernel.iopub_thread.thread.is_alive()))
kernel.control_handlers["shutdown_request"] = late
"""
    execution(tmp_path, code).run()
    assert (tmp_path / "open").read_text() == "True"


def test_outputs_that_come_late_after_a_cell_are_waited_for(tmp_path):
    code = """\
import time
def held_up():
    del get_ipython().kernel.post_handler_hook
    time.sleep(4.5)
    print(2)
get_ipython().kernel.post_handler_hook = held_up
"""
    assert printed(tmp_path, code) == 2


def test_a_readers_own_pyplot_figure_is_on_the_page(tmp_path):
    page = execution(tmp_path, "import matplotlib.pyplot as plt; plt.plot([1, 2]);").run()
    assert ["image/png" in output.data for output in notebooks.outputs(page)] == [True]


def test_code_that_exits_does_not_pass_for_a_finished_chapter(tmp_path):
    with pytest.raises(CorefAdaptError, match=r"cell 1 .* called sys\.exit"):
        execution(tmp_path, "import sys; sys.exit(0)\n# %%\nprint(1)").run()
