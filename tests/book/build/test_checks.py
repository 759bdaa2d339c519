import pytest

from corefadapt.book.build.checks import Request, check_request
from corefadapt.book.build.stages import STAGES
from corefadapt.book.chapter.parameters import declared
from corefadapt.book.chapter.rules import for_profile
from corefadapt.errors import CorefAdaptError
from corefadapt.runtime.resources import ROOT

SOURCES = {stage.name: declared(ROOT, stage.name) for stage in STAGES}
NAMES = sorted({name for source in SOURCES.values() for name in source} - {"results_dir"})


@pytest.mark.parametrize("name", NAMES)
def test_every_parameter_is_checked_before_any_stage_runs(name):
    """No parameter takes -1, so a new one that nothing checks fails here."""
    with pytest.raises(CorefAdaptError, match="-1"):
        check_request(Request({"corpus": "sample", name: "-1"}), ROOT, list(SOURCES))


@pytest.mark.parametrize("stage", SOURCES)
def test_a_stages_defaults_may_be_typed(stage):
    declared = {name: for_profile(own.default, "quick") for name, own in SOURCES[stage].items()}
    defaults = {name: value for name, value in declared.items() if value is not None}
    del defaults["results_dir"]
    defaults["corpus"] = "sample"
    typed = {name: str(value) for name, value in defaults.items()}
    checked = check_request(Request(typed), ROOT, [stage])
    assert (checked.values, checked.fallback) == ({stage: defaults}, "")
