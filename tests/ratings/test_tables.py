import csv

import pytest
from markdown_it import MarkdownIt

from octathlon.cli.console import show_table
from octathlon.reports.tables import DataTable


def table(name):
    return DataTable("Ratings", ["Player", "Elo"], [[name, -12.5]])


@pytest.mark.parametrize("name", ["=1+1", "+x", "-x", "@SUM(A1)", " =1"])
def test_a_formula_stays_text_and_a_negative_number_stays_a_number(name):
    assert list(csv.reader(table(name).csv().splitlines()))[1] == [f"'{name}", "-12.5"]


@pytest.mark.parametrize("name", ["a|b", "<b>x</b>", "[x](y)", "*x* _y_ `z` ~~w~~", "a\\|b", "&amp;", "m#1"])
def test_markdown_renders_a_name_as_itself(name):
    tokens = MarkdownIt("js-default", {"html": True}).parse(table(name).markdown())
    cells = [[(child.type, child.content) for child in token.children] for token in tokens if token.type == "inline"]
    assert cells[3:] == [[("text", name)], [("text", "-12.5")]]


def test_latex_escapes_names_and_sets_a_minus_sign():
    expected = r"{[}a{]}\_b \& 5\% \textbackslash{}x\{y\} & $-$12.5 \\"
    assert expected in table(r"[a]_b & 5% \x{y}").latex().splitlines()


def test_the_terminal_shows_markup_and_control_codes_as_text(capsys):
    show_table(table("[red]a\x1b[2J\nb"))
    assert r"[red]a\u001b[2J\nb" in capsys.readouterr().out


def test_a_table_too_wide_to_fit_loses_no_figure(capsys):
    figures = [str(number) for number in range(100, 160)]
    show_table(DataTable("Wide", ["Player", *figures], [["a", *figures]]))
    assert capsys.readouterr().out.splitlines()[3].split() == ["a", *figures]
