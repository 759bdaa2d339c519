"""Downloads, against a server on the loopback interface."""

import hashlib
import os
import socket
import threading
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from corefadapt.data.datasets import CorpusUnavailable, download
from corefadapt.data.datasets.registry import SOURCES, Source
from corefadapt.errors import CorefAdaptError, CorefAdaptWarning

FILES = {"dep/a.conllu": b"first file", "dep/b.conllu": b"second file"}
SUMS = {path: hashlib.sha256(data).hexdigest() for path, data in FILES.items()}


class Handler(BaseHTTPRequestHandler):
    """Serves FILES, after acting out the server's script of failures."""

    def do_GET(self):
        path = self.path.removeprefix("/toy/")
        self.server.asked.append(path)
        action = self.server.script.pop(0) if self.server.script else 200
        if action == "hang up":
            return
        body = b"something else" if action == "wrong" else FILES[path]
        self.send_response(action if isinstance(action, int) else 200)
        self.send_header("Content-Length", str(len(body)))
        if action in (403, 429):
            self.send_header("Retry-After", self.server.retry_after)
        self.end_headers()
        self.wfile.write(body[:3] if action == "cut" else body)

    def log_message(self, *_):
        pass


def fetch():
    return download.fetch("toy", Source("", "", "toy", (), "conllu"), SUMS)


def stored(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.glob("*/*")}


@pytest.fixture(autouse=True)
def waits(monkeypatch, tmp_path):
    """Allow loopback downloads into a fresh cache, and record the waits in place of sleeping."""
    monkeypatch.delenv("COREFADAPT_OFFLINE")
    monkeypatch.setenv("COREFADAPT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    recorded = []
    monkeypatch.setattr(download, "sleep", recorded.append)
    return recorded


@pytest.fixture
def server(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        running.asked, running.script, running.retry_after = [], [], "7"
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("COREFADAPT_DATA", f"http://127.0.0.1:{running.server_port}/")
        yield running
        running.shutdown()


def test_files_are_downloaded_once_with_progress_and_then_serve_offline(
    server, tmp_path, monkeypatch, capsys
):
    assert stored(fetch()) == FILES
    assert "Downloading toy" in capsys.readouterr().err
    monkeypatch.setenv("COREFADAPT_OFFLINE", "1")
    assert fetch() == tmp_path / "cache" / "corpora" / "toy"
    assert server.asked == list(FILES)


def test_passing_failures_are_retried_with_growing_waits(server, waits):
    server.script = ["hang up", 503, "cut", 500, 200, 429]
    assert stored(fetch()) == FILES
    assert waits == [1, 2, 4, 8, 7]


def test_an_interrupted_download_resumes_with_the_missing_files(server, tmp_path):
    server.script = [200, *[502] * 6]
    with pytest.raises(CorpusUnavailable, match="HTTP 502"):
        fetch()
    assert list(stored(tmp_path / "cache/corpora/toy")) == ["dep/a.conllu"]
    server.asked.clear()
    assert stored(fetch()) == FILES
    assert server.asked == ["dep/b.conllu"]


@pytest.mark.parametrize(("action", "cause"), [(404, "HTTP 404"), ("wrong", "checksum")])
def test_a_lasting_failure_stops_at_once_and_keeps_nothing(action, cause, server, waits, tmp_path):
    server.script = [action]
    with pytest.raises(CorpusUnavailable, match=cause):
        fetch()
    assert (waits, stored(tmp_path / "cache/corpora/toy")) == ([], {})


@pytest.mark.parametrize(("status", "as_date"), [(429, False), (429, True), (403, False)])
def test_a_long_rate_limit_says_at_once_when_to_come_back(server, waits, status, as_date):
    server.script = [200, status]
    server.retry_after = formatdate(time.time() + 1800, usegmt=True) if as_date else "1800"
    with pytest.raises(
        CorpusUnavailable, match=r"30 min.* after \d\d:\d\d.*class.*COREFADAPT_DATA"
    ):
        fetch()
    assert (waits, server.asked) == ([], list(FILES))


def test_a_retry_after_that_cannot_be_read_gets_the_usual_wait(server, waits):
    server.script, server.retry_after = [429], "soon"
    assert (stored(fetch()), waits) == (FILES, [1])


def test_downloads_follow_the_umask_and_serve_as_a_mirror(server, monkeypatch):
    before = os.umask(0o002)
    try:
        folder = fetch()
    finally:
        os.umask(before)
    assert {path.stat().st_mode & 0o777 for path in folder.glob("*/*")} == {0o664}
    monkeypatch.setenv("COREFADAPT_DATA", str(folder.parent))
    assert fetch() == folder


def test_a_changed_file_in_the_cache_is_set_aside_and_fetched_again(server, tmp_path):
    (fetch() / "dep/a.conllu").write_bytes(b"edited")
    with pytest.warns(CorefAdaptWarning, match="toy-replaced"):
        assert stored(fetch()) == FILES
    assert stored(tmp_path / "cache/corpora/toy-replaced") == {"dep/a.conllu": b"edited"}


def test_with_no_connection_there_is_no_waiting_and_no_password_is_shown(monkeypatch, waits):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("COREFADAPT_DATA", f"http://me:secret@127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(CorpusUnavailable, match="connection failed") as caught:
            fetch()
    assert waits == []
    assert "secret" not in str(caught.value)


def test_offline_asks_nothing_of_the_server(server, monkeypatch):
    monkeypatch.setenv("COREFADAPT_OFFLINE", "1")
    with pytest.raises(CorpusUnavailable, match="COREFADAPT_OFFLINE"):
        fetch()
    assert server.asked == []


@pytest.mark.parametrize("as_url", [False, True])
def test_a_folder_mirror_is_read_in_place_and_checked(as_url, tmp_path, monkeypatch):
    mirror = tmp_path / "my mirror"
    monkeypatch.setenv("COREFADAPT_DATA", mirror.as_uri() if as_url else str(mirror))
    with pytest.raises(CorpusUnavailable, match="not in the mirror"):
        fetch()
    (mirror / "toy/dep").mkdir(parents=True)
    for path, data in FILES.items():
        (mirror / "toy" / path).write_bytes(data)
    assert fetch() == mirror / "toy"
    (mirror / "toy/dep/b.conllu").write_bytes(b"edited")
    with pytest.raises(CorefAdaptError, match=r"b\.conllu: the SHA-256 checksum"):
        fetch()


def test_gum_comes_from_the_commit_of_release_11_1():
    commit = "72ce5ac14978a324c2fd18d49484e65292cbe316"
    assert SOURCES["gum"].url == f"https://raw.githubusercontent.com/amir-zeldes/gum/{commit}"
