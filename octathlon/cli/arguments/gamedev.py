"""The actions of `octathlon gamedev`."""

from pathlib import Path

from octathlon.cli.arguments.shared import NewCommand, number

_WEEK = 7 * 24 * 3600


def add_commands(command: NewCommand) -> None:
    parser = command("gamedev", "judge the browser games that a coding agent writes")
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    run = actions.add_parser("run", help="have an agent write each game, then judge it")
    test = actions.add_parser("test", help="judge the games in an experiment's folder again")
    report = actions.add_parser("report", help="write report.md from saved results, and compare the models")
    validate = actions.add_parser("validate", help="try a pack's checks on its reference and broken games")
    validate.add_argument("--repeats", type=number(int, 1, 1000), default=1, metavar="N", help="default: 1")
    validate.add_argument(
        "--mutants", type=number(int, 0, 10**6), default=0, metavar="N", help="also try N mutants each"
    )

    for action in (run, test, report, validate):
        add = action.add_argument
        add("games", nargs="*", metavar="GAME", help="tasks by name (default: all)")
        add("--pack", type=Path, metavar="DIR", help="starter (default), tabletop, or a clone of GameASG-Bench")
        add("--only", action="append", default=[], metavar="A,B", help="tasks by name")
        add("--from", dest="first", type=number(int, 1, 10**6), metavar="N", help="from this task, counting from 1")
        add("--to", dest="last", type=number(int, 1, 10**6), metavar="N", help="to this task, inclusive")
        add("--all", action="store_true", help="every task, as when none is named")

    for action in (run, test, report):
        add = action.add_argument
        add("--output", type=Path, default=Path("output"), metavar="DIR", help="default: output")
        add("--exp-id", metavar="ID", help="the experiment's folder in --output (run: HARNESS-MODEL or comparison)")

    for action in (run, test, validate):
        add = action.add_argument
        add("--allow-host", action="append", default=[], metavar="A,B", help="hosts that pages may load from")
        add("--graphics", choices=["fast", "gameasg"], default="fast", help="gameasg: its slower Chromium flags")
        add("--case-seed", type=number(int, 0, 2**32), default=0, metavar="N", help="of tabletop's cases (default: 0)")
    report.set_defaults(case_seed=0)

    for action in (run, test):
        add = action.add_argument
        add("--jobs", type=number(int, 1, 64), default=1, metavar="N", help="games at once (default: 1)")
        add("--dry-run", action="store_true", help="check everything, list and price the work; call and write nothing")

    layers = test.add_mutually_exclusive_group()
    layers.add_argument("--l1-only", action="store_true", help="only the static checks; L2's results stay")
    layers.add_argument("--l2-only", action="store_true", help="only the browser checks; L1's results stay")

    add = run.add_argument
    add("--harness", default="claude", help="claude (default), codex, api, or any command in quotes")
    which = run.add_mutually_exclusive_group().add_argument
    which("--model", help="the endpoint's id for it; with api, provider:model, vendor/model or an LLM config")
    which("--models", nargs="+", metavar="MODEL", help="several to compare; HARNESS=MODEL gives one its own harness")
    add("--repeats", type=number(int, 1, 100), default=1, metavar="N", help="games per model and task (default: 1)")
    add("--budget-usd", type=number(float, 0, 10**9), metavar="X", help="a cap on what these games may cost in all")
    add("--attempt-usd", type=number(float, 0, 10**9), metavar="X", help="what a budget sets aside for a CLI's attempt")
    add("--base-url", metavar="URL", help="in place of the provider's")
    add("--wall-cap", type=number(float, 1, _WEEK), default=3600, metavar="S", help="per attempt (default: 3600)")
    add("--stale-cap", type=number(float, 1, _WEEK), metavar="S", help="with no output (default: 600; codex: off)")
    add("--max-retries", type=number(int, 1, 100), default=1, metavar="N", help="attempts in all (default: 1)")
    add("--retry-delay", type=number(float, 0, _WEEK), default=15, metavar="S", help="default: 15")
    add("--max-turns", type=number(int, 1, 10**6), default=120, metavar="N", help="for claude (default: 120)")
    add("--cooldown", type=number(float, 0, _WEEK), default=10, metavar="S", help="between launches (default: 10)")
    add("--no-skip", action="store_true", help="generate finished games again; the old ones move to .replaced/")
    add("--env", "-e", action="append", default=[], metavar="NAME[=VALUE]", help="a variable for the agent")
    add("--mount", action="append", default=[], type=Path, metavar="PATH", help="let the agent read this too")
    add("--no-isolation", action="store_true", help="run the agent without bubblewrap; the results say so")
