import os

import pytest

from corefadapt.data.annotate import model


@pytest.fixture
def spacy_model():
    """The real model. Only CI insists on having it."""
    folder = model.find_model()
    if folder is None:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("needs spaCy and en_core_web_sm, installed or in COREFADAPT_SPACY_MODEL")
    return folder


@pytest.fixture
def no_spacy(monkeypatch):
    monkeypatch.setattr(model, "find_model", lambda: None)
