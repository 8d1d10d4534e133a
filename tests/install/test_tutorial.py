"""The tutorial, step by step, from an installed wheel and outside the checkout."""

import re
import shlex

import pytest

from tests.manual.pages import FENCE, TUTORIAL, text_of

pytestmark = pytest.mark.install


def shape(text):
    """Prices follow the newest list, and a table's widths follow its figures."""
    return re.sub(r"\$[\d.]+", "$", " ".join(text.split()))


def test_each_step_prints_what_the_tutorial_shows(with_paper, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    printed = ""
    for language, code in FENCE.findall(text_of(TUTORIAL)):
        if language == "sh" and not code.startswith("octathlon view"):
            printed = "".join(with_paper("octathlon", *shlex.split(line)[1:]) for line in code.splitlines())
        elif language == "python":
            printed = with_paper("python -c", code)
        elif language == "text":
            assert [line for line in code.splitlines() if shape(line) not in shape(printed)] == [], printed
    assert "stand-in-strong" in printed and "I am a stand-in" in printed
    assert "stand-in-weak &" in (tmp_path / "output/paper/abilities.tex").read_text(encoding="utf-8")
    assert (tmp_path / "output/paper/abilities.pdf").read_bytes().startswith(b"%PDF")
