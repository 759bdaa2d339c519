"""What the Makefile accepts, and what newer libraries than the pinned ones expect."""

import platform
import re
import sys

import pytest
from sklearn.base import BaseEstimator

from corefadapt.resolvers.uryupina2012 import maxent
from corefadapt.runtime.resources import ROOT


@pytest.mark.parametrize(
    ("version", "system", "machine", "refusal"),
    [
        ((3, 11, 0), "linux", "x86_64", ""),
        ((3, 14, 2), "darwin", "arm64", ""),
        ((3, 10, 13), "linux", "x86_64", "needs Python 3.11 to 3.14"),
        ((3, 15, 0), "linux", "aarch64", "needs Python 3.11 to 3.14"),
        ((3, 12, 0), "darwin", "x86_64", "Intel macOS"),
    ],
)
def test_make_refuses_what_the_pins_do_not_serve(version, system, machine, refusal, monkeypatch):
    checks = re.findall(r"@\$\(PYTHON\) -c '(.*)'", (ROOT / "Makefile").read_text())
    exits = []
    with monkeypatch.context() as patch:
        patch.setattr(platform, "machine", lambda: machine)
        for name, value in (
            ("version_info", version),
            ("platform", system),
            ("exit", exits.append),
        ):
            patch.setattr(sys, name, value)
        for check in checks:
            exec(check, {})
    assert [refusal in message for message in exits if message] == ([True] if refusal else [])


def test_the_prior_is_given_as_alpha_where_scikit_learn_has_that(monkeypatch):
    class Later(BaseEstimator):
        def __init__(self, alpha=1.0, C="deprecated"):
            self.alpha, self.C = alpha, C

    monkeypatch.setattr(maxent, "LogisticRegression", Later)
    assert maxent.logistic_regression(0.25).get_params() == {"alpha": 4, "C": "deprecated"}
