"""Getting an encoder from a hub on the loopback interface."""

import hashlib
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

TINY = Path(__file__).parents[2] / "fixtures" / "encoder"
COMMIT = "1" * 40
# The client reads its variables once, as it is imported.
PROGRAM = """
from corefadapt import CorefAdaptError
from corefadapt.resolvers.network.encoder.source import locate
try:
    print(locate("our/encoder")[1])
except CorefAdaptError as error:
    print(error)
"""


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        body = self.server.files.get(self.path.rpartition("/")[2], b"")
        self.send_response(200 if body else 404)
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("Content-Length", str(len(body)))
        if not body:
            self.send_header("X-Error-Code", "EntryNotFound")
        self.end_headers()
        return body

    def do_GET(self):
        self.server.sent.append(self.path.rpartition("/")[2])
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture
def hub():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files = {path.name: path.read_bytes() for path in TINY.iterdir()}
        server.sent = []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def locate(hub, home, **variables):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    variables |= {
        "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
        "HF_HOME": str(home),
        "HF_HUB_DISABLE_TELEMETRY": "1",
        "COREFADAPT_OFFLINE": "",
        "no_proxy": "127.0.0.1",
    }
    command = [sys.executable, "-c", PROGRAM]
    return subprocess.check_output(command, env=inherited | variables, text=True)


def test_an_encoder_is_downloaded_once(hub, tmp_path):
    assert locate(hub, tmp_path) == locate(hub, tmp_path, HF_HUB_OFFLINE="1") == COMMIT + "\n"
    assert hub.sent.count("model.safetensors") == 1


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("config.json", b'{"model_type": "bert"}', "the model is a bert"),
        ("tokenizer.json", b"", "tokenizer.json"),
    ],
)
def test_an_encoder_of_no_use_is_refused_before_its_weights(hub, tmp_path, file, content, cause):
    hub.files[file] = content
    assert cause in locate(hub, tmp_path)
    assert "model.safetensors" not in hub.sent


def test_the_clients_own_offline_mode_is_named(hub, tmp_path):
    assert "HF_HUB_OFFLINE" in locate(hub, tmp_path, HF_HUB_OFFLINE="1")


def test_an_unusable_cache_is_named(hub, tmp_path):
    (tmp_path / "taken").touch()
    said = locate(hub, tmp_path / "taken")
    assert "taken" in said and "HF_HOME" in said and "network" not in said
