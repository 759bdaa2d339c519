import pytest

from corefadapt.tools.cli import main


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run a command in this process and an empty folder, and return what it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COREFADAPT_JOBS", "1")

    def command(*arguments, status=0):
        try:
            returned = main(list(map(str, arguments)))
        except SystemExit as stop:
            returned = stop.code
        printed = capsys.readouterr()
        assert returned == status, printed.err
        return printed

    return command
