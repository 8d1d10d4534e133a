"""`compare --all` and `paper`, from the command line and from Python."""

import csv

import pytest
from PIL import Image

from octathlon import load, run
from utils.loopback import Loopback

NAME = "$m_1$ & 100%"


@pytest.fixture
def study(octathlon):
    scenes = [{"game": "dominion", "seeds": 6, "settings": {"max_turns": 14}}, {"game": "tricks", "seeds": 3}]
    octathlon.write("mine.yaml", {"name": "mine", "opponents": ["bot-noise60"], "scenes": scenes})
    octathlon("run --suite mine.yaml --players bot random --output a")
    octathlon("run --suite mine.yaml --players bot-noise10 --output b")


def test_compare_tests_scores_too_and_takes_several_folders(octathlon, study):
    ran = octathlon("compare a b --format markdown bot random")
    [gap] = load("a").compare_scores(["bot", "random"]).query("ability == 'strategic_planning'").itertuples()
    assert (gap.better, gap.gap_low > 0) == ("bot", True)
    assert f"| Strategic planning | {gap.gap:.1f} ({gap.gap_low:.1f} to {gap.gap_high:.1f})" in ran.out
    assert "scores on" not in octathlon("compare a bot bot-noise60").out  # An opponent has none.
    assert "needs a folder and two players" in octathlon("compare a bot", status=2).err


def test_all_pairs_give_the_same_ranks_everywhere(octathlon, study):
    ranks = load("a", "b").ranks().query("ability == 'strategic_planning'").set_index("player")
    assert ranks.loc["random", ["best_rank", "worst_rank"]].tolist() == [3, 3]
    assert ranks.loc["bot", ["best_rank", "worst_rank"]].tolist() == [1, 2]
    rows = [line.split(" | ") for line in octathlon("compare a b --all --format markdown").out.splitlines()]
    assert {row[0]: row[3] for row in rows[4:7]} == {"| bot": "1-2", "| bot-noise10": "1-2", "| random": "3"}
    assert "needs two players" in octathlon("compare b --all", status=2).err


def test_a_papers_tables_and_figures(octathlon, study):
    with Loopback() as server:
        model = {"model_name": "m", "label": NAME, "api_url": server.url, "price": {"input": 1, "output": 4}}
        run(suite="mine.yaml", players=[model], games="tricks", output="c")
    assert "left out 12 matches" in octathlon("paper a c").err
    folder = octathlon.folder / "a/paper"
    scores = load("a", "c").score(shared=True).set_index("player")
    for row in csv.DictReader((folder / "abilities.csv").read_text().splitlines()):
        assert float(row["Overall low"]) == round(scores.loc[row["Player"], "overall_low"])
    low, mean, high = (round(scores.loc[NAME, f"overall{end}"]) for end in ("_low", "", "_high"))
    latex = (folder / "abilities.tex").read_text()
    assert rf"\$m\_1\$ \& 100\% & ${mean}_{{{low}}}^{{{high}}}$" in latex
    assert r"\label{tab:abilities}" in latex
    assert (folder / "cost.pdf").read_bytes().startswith(b"%PDF")
    with Image.open(folder / "games.png") as picture:
        assert picture.width == 2100
    written = load("b").paper(folder)
    assert sorted(folder.iterdir()) == sorted(written)
    assert not {"cost.pdf", "ranks.tex"} & {path.name for path in written}
