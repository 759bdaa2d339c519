"""One round of labelling in Firefox, with a real folder of downloads. Marionette drives it."""

import json
import shutil
import socket
import subprocess
import time

import pytest

from corefadapt import load_corpus
from support.driving import draft

DOWN, DELETE = "\ue015", "\ue017"


def awaited(question):
    for _ in range(600):
        if answer := question():
            return answer
        time.sleep(0.1)
    pytest.fail("Firefox did not get there in a minute")


class Firefox:
    """Each message of Marionette is its length, a colon and JSON."""

    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=60)
        self.stream = self.socket.makefile("rwb")
        self._read()
        self.ask("NewSession")

    def _read(self):
        size = b"".join(iter(lambda: self.stream.read(1) or b":", b":"))
        return json.loads(self.stream.read(int(size)))

    def ask(self, command, **given):
        message = json.dumps([0, 1, f"WebDriver:{command}", given]).encode()
        self.stream.write(b"%d:%b" % (len(message), message))
        self.stream.flush()
        *_, error, answer = self._read()
        assert not error, error
        return answer

    def press(self, keys):
        strokes = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self.ask("PerformActions", actions=[{"type": "key", "id": "keys", "actions": strokes}])

    def click(self, selector):
        (element,) = self.ask("FindElement", using="css selector", value=selector)["value"].values()
        self.ask("ElementClick", id=element)


@pytest.fixture
def firefox(tmp_path):
    program = shutil.which("firefox-esr") or pytest.skip("needs Debian's firefox-esr")
    (profile := tmp_path / "profile").mkdir()
    (tmp_path / "downloads").mkdir()
    settings = {"marionette.port": 0, "browser.download.folderList": 2}
    settings |= {"browser.download.dir": str(tmp_path / "downloads")}
    settings |= {"browser.download.alwaysOpenPanel": False, "network.dns.disabled": True}
    lines = (f"user_pref({json.dumps(key)}, {json.dumps(own)});\n" for key, own in settings.items())
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, **quiet) as process:
        try:
            port = profile / "MarionetteActivePort"
            browser = Firefox(int(awaited(lambda: port.exists() and port.read_text())))
            with browser.socket, browser.stream:
                yield browser
        finally:
            process.terminate()


@pytest.mark.chapters
def test_edits_survive_a_reload_and_a_second_save_gets_another_name(firefox, page_of, tmp_path):
    page = page_of(draft("[Ann|a] met [Tom|t], and [he|t] thanked [her|a] for [it]."))
    firefox.ask("Navigate", url=page.as_uri())

    def saved(count):
        firefox.click("#save")
        files = lambda: [f for f in (tmp_path / "downloads").glob("*.jsonl") if f.stat().st_size]  # noqa: E731
        awaited(lambda: len(files()) == count)
        return {f.name: load_corpus(f)[0] for f in files()}

    firefox.press(5 * DOWN + DELETE)
    firefox.ask("Refresh")
    first = saved(1)["page.jsonl"]
    assert (len(first.mentions), first.done) == (4, False)
    firefox.click("#done")
    both = saved(2)
    assert both.pop("page.jsonl") == first
    ((name, second),) = both.items()
    assert (name, second.chains(), second.done) == ("page(1).jsonl", first.chains(), True)
