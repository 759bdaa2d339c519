"""What a killed run leaves behind is cleared, and what a living one is using is not."""

import subprocess
import sys

import pytest

from corefadapt.runtime.files import new_folder, replacing, scratch_folder

HOLDER = """
import sys
from pathlib import Path
from corefadapt.runtime.files import new_folder, replacing, scratch_folder
with {}(Path(sys.argv[1])) as scratch:
    (scratch / "half" if scratch.is_dir() else scratch).write_text("half")
    print(flush=True)
    input()
"""


@pytest.mark.parametrize(
    ("writer", "target"),
    [("replacing", "out.txt"), ("new_folder", "out"), ("new_folder", "."), ("scratch_folder", ".")],
)
def test_scratch_stays_while_its_run_lives_and_goes_once_it_is_killed(writer, target, tmp_path):
    def write_beside():
        with replacing(tmp_path / "other") as scratch:
            scratch.touch()
        return len(list(tmp_path.glob(".*.part")))

    command = [sys.executable, "-c", HOLDER.format(writer), tmp_path / target]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as run:
        run.stdout.readline()
        assert write_beside() == 1
        run.kill()
    assert write_beside() == 0


def test_an_empty_folder_with_a_killed_runs_scratch_still_counts_as_empty(tmp_path):
    command = [sys.executable, "-c", HOLDER.format("new_folder"), tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as run:
        run.stdout.readline()
        run.kill()
    with new_folder(tmp_path) as scratch:
        (scratch / "whole").touch()
    assert [path.name for path in tmp_path.iterdir()] == ["whole"]


def test_a_part_file_of_the_users_or_of_another_machine_is_left(tmp_path):
    others = {tmp_path / "film.part", tmp_path / f".{'0' * 12}{2**22 + 1:08x}{'0' * 12}.part"}
    for path in others:
        path.touch()
    with scratch_folder(tmp_path):
        pass
    assert set(tmp_path.iterdir()) == others
