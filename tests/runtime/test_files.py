import os
import stat
import subprocess
import sys
import threading
import zipfile

import pytest

from corefadapt.errors import CorefAdaptError
from corefadapt.runtime import resources
from corefadapt.runtime.files import replacing


def write(path, text="new"):
    with replacing(path) as scratch:
        scratch.write_text(text)


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize("permissions", [0o600, 0o664, 0o444])
def test_a_file_keeps_its_permissions_and_is_private_meanwhile(tmp_path, permissions):
    path = tmp_path / "out"
    path.write_text("old")
    path.chmod(permissions)
    with replacing(path) as scratch:
        scratch.write_text("new")
        assert mode(scratch) == 0o600
    assert (path.read_text(), mode(path)) == ("new", permissions)


@pytest.mark.parametrize("dangling", [False, True])
def test_a_symbolic_link_is_written_through(tmp_path, dangling):
    link, target = tmp_path / "link", tmp_path / "target"
    link.symlink_to("target")
    if not dangling:
        target.write_text("old")
    write(link)
    assert link.is_symlink()
    assert target.read_text() == "new"


def test_a_pipe_receives_even_a_format_that_seeks(tmp_path):
    pipe, received = tmp_path / "pipe", tmp_path / "received"
    os.mkfifo(pipe)
    reader = threading.Thread(target=lambda: received.write_bytes(pipe.read_bytes()), daemon=True)
    reader.start()
    with replacing(pipe) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        archive.writestr("a", "new")
    reader.join(30)
    assert pipe.is_fifo()
    assert zipfile.Path(received, "a").read_text() == "new"


def test_a_redirected_descriptor_keeps_what_it_has_received(tmp_path):
    with (tmp_path / "log").open("a") as log:
        print("earlier", file=log, flush=True)
        write(f"/dev/fd/{log.fileno()}")
    assert (tmp_path / "log").read_text() == "earlier\nnew"


def test_a_failure_leaves_the_old_file_and_no_other(tmp_path):
    write(tmp_path / "out", "old")
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "out") as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
    with pytest.raises(CorefAdaptError, match="cannot write"):
        write(tmp_path)


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_terminated_command_leaves_no_scratch_file(tmp_path, name):
    program = f"""
import signal, sys
from corefadapt.tools.cli import main
from corefadapt.tools.cli import storage
from corefadapt.runtime.files import replacing
def interrupted(options):
    with replacing("out") as scratch:
        scratch.write_text("half")
        signal.raise_signal(signal.{name})
storage.cache = interrupted
signal.signal(signal.{name}, signal.SIG_DFL)
sys.exit(main(["cache"]))
"""
    finished = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=False)
    assert (finished.returncode, list(tmp_path.iterdir())) == (130, [])


@pytest.mark.parametrize("cache_is_writable", [True, False])
def test_a_read_only_install_gives_numba_a_folder(tmp_path, monkeypatch, cache_is_writable):
    import numba

    (tmp_path / "file").touch()
    cache = tmp_path / ("cache" if cache_is_writable else "file/cache")
    with monkeypatch.context() as patch:
        patch.setattr(resources, "PACKAGE", tmp_path / "cannot be written")
        patch.setenv("COREFADAPT_CACHE", str(cache))
        patch.setenv("NUMBA_CACHE_DIR", "")
        resources.place_compiled_code()
        chosen = numba.config.CACHE_DIR
    numba.config.reload_config()
    assert os.access(chosen, os.W_OK)
    assert (chosen == str(cache / "compiled")) == cache_is_writable
