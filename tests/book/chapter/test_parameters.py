import pytest

from corefadapt.book.chapter.parameters import Parameter, declared, read_value
from corefadapt.errors import CorefAdaptError


def test_a_parameters_meaning_is_the_comment_beside_or_above_it(tmp_path):
    source = '# %% tags=["parameters"]\nmark = "#Φ"  # A mark.\n# Long\n# story.\nk = [\n 1,\n]\n'
    (tmp_path / "notebooks").mkdir()
    (tmp_path / "notebooks" / "own.py").write_text(f"{source}\n# %%\nlater = 1\n", "utf-8")
    assert list(declared(tmp_path, "own").values()) == [
        Parameter("mark", "#Φ", "A mark."),
        Parameter("k", [1], "Long story."),
    ]


@pytest.mark.parametrize(
    ("name", "default", "text", "value"),
    [
        ("k", [1, 3], "5", [5]),
        ("k", [1, 3], "[1, 5]", [1, 5]),
        ("k", [1, 3], "1,auto", [1, "auto"]),
        ("objectives", ["b3"], "['muc', 'lea']", ["muc", "lea"]),
        ("domains", [], "news,007", ["news", "007"]),
        ("domains", [], "[]", []),
        ("seeds", [], "0,1", [0, 1]),
        ("corpus", "", "2005", "2005"),
        ("share", 0.5, "1", 1),
        ("normalise", False, "True", True),
        ("budget", None, "12", 12),
    ],
)
def test_typed_text_takes_the_type_of_the_default(name, default, text, value):
    assert read_value(Parameter(name, default, ""), text) == value


@pytest.mark.parametrize(("default", "text"), [(5, "2.5"), ([1], "1,x"), (True, "1"), (0.5, "")])
def test_text_of_another_type_is_refused(default, text):
    with pytest.raises(CorefAdaptError, match="own"):
        read_value(Parameter("own", default, ""), text)
