import json
import sys

import psutil
import pytest

from corefadapt.book.build import forking, notebooks
from corefadapt.book.build.execute import Execution
from corefadapt.errors import CorefAdaptError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="kernels are forked only on Linux")


@pytest.fixture(scope="module")
def server():
    with forking.server(stages=5) as line:
        yield line


def execution(folder, line, code, **environment):
    (folder / "notebooks").mkdir(exist_ok=True)
    (folder / "notebooks" / "stage.py").write_text(f"# %%\n{code}\n")
    source = notebooks.read_source(folder, "stage")
    return Execution("stage", source, {}, environment, folder / "work", folder / "out", line)


def printed(*arguments, **environment):
    return json.loads(next(notebooks.outputs(execution(*arguments, **environment).run())).text)


def test_a_stage_starts_loaded_and_sees_nothing_of_the_one_before(server, tmp_path):
    code = """\
import json, os, sys
loaded = sys.modules["corefadapt.study.results"]
print(json.dumps([hasattr(loaded, "mark"), os.environ.get("OWN"), os.environ.get("LEFT")]))
loaded.mark = os.environ["LEFT"] = "1"
"""
    assert printed(tmp_path, server, code, OWN="first") == [False, "first", None]
    assert printed(tmp_path, server, code) == [False, None, None]


def test_stages_do_not_share_a_random_state(server, tmp_path):
    code = "import numpy; print(numpy.random.random())"
    assert printed(tmp_path, server, code) != printed(tmp_path, server, code)


def test_what_a_readers_module_wrote_is_flushed_when_its_kernel_ends(server, tmp_path):
    (tmp_path / "idea.py").write_text(
        f"log = open({str(tmp_path / 'log')!r}, 'w')\ndef fit(): pass"
    )
    code = f"import sys; sys.path.append({str(tmp_path)!r}); import idea; idea.log.write('kept')"
    execution(tmp_path, server, code).run()
    assert (tmp_path / "log").read_text() == "kept"


@pytest.mark.parametrize("forked", [True, False])
def test_a_kernel_that_is_slow_to_answer_its_shutdown_can_still_flush(server, tmp_path, forked):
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
    execution(tmp_path, server if forked else None, code).run()
    assert (tmp_path / "open").read_text() == "True"


def test_outputs_that_come_late_after_a_cell_are_waited_for(server, tmp_path):
    code = """\
import time
def held_up():
    del get_ipython().kernel.post_handler_hook
    time.sleep(4.5)
    print(2)
get_ipython().kernel.post_handler_hook = held_up
"""
    assert printed(tmp_path, server, code) == 2


def test_a_readers_own_pyplot_figure_is_on_the_page(server, tmp_path):
    page = execution(tmp_path, server, "import matplotlib.pyplot as plt; plt.plot([1, 2]);").run()
    assert ["image/png" in output.data for output in notebooks.outputs(page)] == [True]


def test_a_dead_kernel_is_reported_and_the_next_one_starts(server, tmp_path):
    with pytest.raises(CorefAdaptError, match=r"code cell 1 .*kernel died"):
        execution(tmp_path, server, "import os; os._exit(1)").run()
    assert printed(tmp_path, server, "print(2)") == 2


def test_nothing_outlives_the_server(tmp_path):
    code = "import os; print([os.getppid(), os.getpid()])"
    with forking.server(stages=5) as line:
        processes = printed(tmp_path, line, code)
        assert all(map(psutil.pid_exists, processes))
    assert not any(map(psutil.pid_exists, processes))


def test_a_server_that_died_is_reported(tmp_path):
    before = set(psutil.Process().children())
    with forking.server(stages=5) as line:
        (process,) = set(psutil.Process().children()) - before
        process.kill()
        with pytest.raises(CorefAdaptError, match="kernels died"):
            execution(tmp_path, line, "pass").run()
