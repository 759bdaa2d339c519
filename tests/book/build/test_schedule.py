from pathlib import Path
from types import SimpleNamespace

import pytest

from corefadapt.book.build.schedule import run_stages
from corefadapt.book.build.stages import STAGES, select
from corefadapt.runtime.parallel import SHARE_VARIABLE


def finish_order(stages, jobs, folder):
    """Run stages that only read their share of the jobs."""

    def prepare(stage):
        environment = {}
        return SimpleNamespace(
            stage=stage,
            folder=folder,
            environment=environment,
            run=lambda: int(Path(environment[SHARE_VARIABLE]).read_text()),
        )

    return dict(run_stages(stages, prepare, jobs))


def test_one_job_runs_the_stages_in_the_books_order(tmp_path):
    assert list(finish_order(STAGES, 1, tmp_path)) == [stage.name for stage in STAGES]


@pytest.mark.parametrize("jobs", [2, 5])
def test_no_stage_finishes_before_one_that_it_waits_for(jobs, tmp_path):
    order = list(finish_order(STAGES, jobs, tmp_path))
    assert len(order) == len(STAGES)
    for stage in STAGES:
        assert all(order.index(earlier) < order.index(stage.name) for earlier in stage.after)


def test_a_stage_that_runs_alone_has_all_the_jobs(tmp_path):
    chain = select(STAGES, ["within_domain", "adaptation"])
    assert finish_order(chain, 5, tmp_path) == {"within_domain": 5, "adaptation": 5}


def test_beyond_runs_with_its_parts():
    names = [stage.name for stage in select(STAGES, ["beyond"])]
    assert names == [
        *("beyond_ranker", "beyond_transfer", "what_adapts", "what_to_label"),
        *("beyond_ensemble", "beyond"),
    ]
