"""The project as a stranger gets it. `make test-install` runs these."""

import re
import zipfile

import pytest

import games
from agent_eval.records.files import read_summary, trajectory_paths
from octathlon.commit import STAMP
from tests.install.conftest import UV, run
from tests.viewer.browser.conftest import browse  # noqa: F401
from tests.viewer.browsing import open_tab, require_engine
from utils.loopback import Loopback

pytestmark = pytest.mark.install
tab = pytest.fixture(scope="module")(open_tab)

PACKAGES = ("games", "agent_manager", "agent_eval", "octathlon")
MOST_PACKAGES = 50
ONLY_ON_REQUEST = {"burnysc2", "diambra-arena", "diplomacy", "playwright", "pyarrow", "ray", "wandb", "weave"}


def report_of(said):
    return re.search(r"The report is at (\S+)", said)[1]


def played(folder):
    return {read_summary(path).game for path in trajectory_paths(folder)}


def test_the_wheel_holds_the_four_packages_with_their_data_and_nothing_else(source, wheel):
    def below(name):
        return {path.relative_to(source).as_posix() for path in (source / name).rglob("*") if path.is_file()}

    expected = {f"octathlon/{name}" for name in below("configs")}.union([STAMP], *map(below, PACKAGES))
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected


@pytest.mark.parametrize("install", ["from_wheel", "from_git"])
def test_a_match_names_the_commit_that_was_installed(install, request, source, users_folder):
    request.getfixturevalue(install)("octathlon play dominion --players bot random --set max_turns=2")
    (summary,) = map(read_summary, trajectory_paths(users_folder / "output"))
    assert summary.versions["commit"] == run("git", "rev-parse", "HEAD", cwd=source).strip()


def test_the_base_install_is_lean(from_wheel):
    assert "octathlon" in from_wheel.base_packages and len(from_wheel.base_packages) <= MOST_PACKAGES
    assert not ONLY_ON_REQUEST & set(from_wheel.base_packages)


def test_the_python_api_plays_scores_and_rates_outside_the_checkout(from_wheel, users_folder):
    script = (
        "import octathlon\n"
        "results = octathlon.play('dominion', ['expert', 'random'], matches=2, workers=2)\n"
        "print(len(results.matches), results.score().player[0], results.rate(scale='v1').player[0])\n"
    )
    (users_folder / "scripts").mkdir()  # Away from the user's games.py, which would hide our package.
    (users_folder / "scripts/study.py").write_text(script, encoding="utf-8")
    assert from_wheel("python scripts/study.py").splitlines()[-1] == "4 expert expert"


def test_the_wheel_plays_the_demo_and_then_the_game_whose_extra_was_missing(from_wheel, users_folder, browse):  # noqa: F811
    require_engine("civ")
    every_game = {name for name in games.names() if not games.load(name).variant_of}
    said = from_wheel("octathlon demo --matches 1")
    assert "Diplomacy is left out" in said
    assert played(users_folder / "output") == every_game - {"welfare_diplomacy"}

    from_wheel.follow(said, "uv")
    page = browse(report_of(from_wheel("octathlon demo --matches 1 --games welfare_diplomacy --set max_years=1")))
    assert played(users_folder / "output") == every_game
    page.locator(".ratings td.strong a").first.click()
    page.locator(".matches .game a").first.click()
    page.wait_for_selector(".board > svg")


def test_the_git_url_plays_the_demo_and_then_exports_with_the_extra_that_was_missing(from_git, users_folder):
    said = from_git("octathlon demo --games stratego --matches 1 --workers 2")
    page = users_folder / "output/demo/report/index.html"
    assert report_of(said) == page.as_uri() and page.is_file()
    assert played(users_folder / "output") == {"stratego"}

    export = "octathlon export output --format trajectories --to matches.parquet"
    from_git.follow(from_git(export, status=2), "pip")
    from_git(export)
    assert (users_folder / "matches.parquet").read_bytes().startswith(b"PAR1")


@pytest.mark.parametrize(
    ("line", "package"),
    [
        ("play dominion --players bot --backend ray", "ray"),
        ("play dominion --players bot --wandb", "wandb"),
        ("play starcraft2 --players bot --set engine=sc2", "burnysc2"),
        ("play streetfight3 --players bot --set engine=diambra", "diambra-arena"),
        ("gamedev validate crate-pusher", "playwright"),
    ],
)
def test_every_other_extra_names_its_command_for_this_environment(from_wheel, users_folder, line, package):
    assert f'--python "{from_wheel.python}" install "{package}>=' in from_wheel(f"octathlon {line}", status=2)


@pytest.mark.parametrize("install", ["from_wheel", "from_git"])
def test_init_writes_a_task_and_base_files(install, request, users_folder):
    environment = request.getfixturevalue(install)
    environment("octathlon init")
    assert "Played 2 matches" in environment("octathlon run --no-llm --set max_turns=2")
    assert list(users_folder.glob("configs/eval_config_base/eval_dominion_*.yaml"))


def test_the_newest_sdk_plays_the_starter_task_against_the_test_double(from_wheel, users_folder):
    from_wheel("octathlon init")
    with Loopback() as server:
        config = users_folder / "configs/llm_configs/my-model.yaml"
        config.write_text(f"{config.read_text()}api_url: {server.url}\n")
        (users_folder / ".env").write_text("OPENAI_API_KEY=for-the-test-double\n")
        assert "Played 2 matches" in from_wheel("octathlon run --set max_turns=2")
        assert server.billed.calls


def test_the_example_game_installs_as_a_plug_in(from_wheel, source, users_folder, browse):  # noqa: F811
    assert "must be installed first" in from_wheel("octathlon play liars_dice --players bot", status=2)
    run(UV, "pip", "install", "--python", from_wheel.python, source / "examples/liars_dice")
    from_wheel("python -P -c", "import games.conformance; assert games.conformance.check('liars_dice') == {}")
    assert "Elo" in from_wheel("octathlon tournament liars_dice --players bot random --matches 10 --workers 2")
    from_wheel("octathlon score")
    assert "bot,liars_dice," in (users_folder / "output/ability_score/game_ability_scores.csv").read_text()

    page = browse(report_of(from_wheel("octathlon report")))
    page.locator(".ratings td.strong a").first.click()
    page.locator(".matches .game a").first.click()
    page.wait_for_selector("h1:has-text('s Dice')")
    page.wait_for_selector(".board > svg:has-text('No bid yet'):not(:has-text('?'))")
    page.locator(".viewpoint").nth(1).click()
    page.wait_for_selector(".board > svg:has-text('???')")
