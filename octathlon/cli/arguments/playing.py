"""The commands that play matches."""

from pathlib import Path

from octathlon.cli.arguments.shared import PLAYERS, RUBRIC, SCENES, NewCommand, add_format, add_match_options, number


def add_commands(command: NewCommand) -> None:
    demo = command("demo", "play every game with scripted players, then score, rate and report them")
    demo.add_argument("--models", "--players", dest="players", nargs="+", default=[], metavar="PLAYER", help=PLAYERS)
    demo.add_argument("--games", nargs="+", default=[], metavar="GAME", help="only these games")
    demo.add_argument("--open", action="store_true", help="open the report in the browser")
    add_match_options(demo, "matches per game and pairing")

    play = command("play", "play one line-up")
    play.add_argument("game", help="a game's name; `octathlon doctor` lists them")
    play.add_argument("--players", "--models", nargs="+", required=True, metavar="PLAYER", help=PLAYERS)
    play.add_argument("--among", metavar="PLAYER", help="each of --players holds one seat, and this one the others")
    add_match_options(play, "single matches, with seats rotated over each seed (default: 1)", repeats=True)

    tournament = command("tournament", "play a round robin or mixed tables, and rate the players")
    tournament.add_argument("games", nargs="+", metavar="GAME", help="games by name, or `all`")
    tournament.add_argument("--players", "--models", nargs="+", required=True, metavar="PLAYER", help=PLAYERS)
    tournament.add_argument("--among", metavar="PLAYER", help="seat all at one table; this one fills the other seats")
    add_match_options(
        tournament, "single matches per pairing and game (default: 2; with --among, one per seat)", repeats=True
    )

    run = command("run", "play YAML tasks, or the standard benchmark")
    run.add_argument("--suite", metavar="NAME", help="lite-v2, standard-v2, full-v2 or a suite file, in place of tasks")
    run.add_argument("--players", "--models", nargs="+", default=[], metavar="PLAYER", help="who plays the suite")
    run.add_argument("--games", nargs="+", default=[], metavar="GAME", help="only these games of the suite")
    run.add_argument("paths", nargs="*", type=Path, metavar="FILE_OR_DIR", help="task files, or folders of them")
    run.add_argument("--tasks", nargs="+", default=[], metavar="NAME", help="tasks in --cfg_path by name, or `all`")
    run.add_argument("--cfg_path", "--cfg-path", type=Path, metavar="DIR", help="default: configs/eval_configs")
    run.add_argument("--runs_log_path", "--runs-log-path", type=Path, metavar="FILE", help="log a line per task here")
    add_match_options(run, "matches per task, in place of its num_matches", repeats=True)

    serve = command("serve", "give seats to outside programs, over MCP")
    add = serve.add_argument
    add("paths", nargs="*", type=Path, metavar="GAME_OR_FILE", help="a game's name, or task files")
    add("--players", nargs="+", default=[], metavar="PLAYER", help="mcp:NAME for a program, and any others as for play")
    add("--among", metavar="PLAYER", help="each of --players holds one seat, and this one the others")
    add("--suite", metavar="NAME", help="a suite's name or file, in place of a game")
    add("--games", nargs="+", default=[], metavar="GAME", help="only these games of the suite")
    add("--stdio", action="store_true", help="serve one seat on stdin and stdout, in place of HTTP")
    add("--port", type=number(int, 0, 65535), metavar="N", help="on 127.0.0.1 (default: any that is free)")
    add("--seats", type=Path, metavar="DIR", help="where each seat's address and token go (default: seats)")
    add("--timeout", type=number(float, 1, 10**6), default=3600, metavar="X", help="seconds per move (default: 3600)")
    add_match_options(serve, "single matches, as for play or run", repeats=True, served=True)

    ladder = command("ladder", "place players among the scripted ones, in as few matches as will do")
    ladder.add_argument("games", nargs="+", metavar="GAME", help="games by name, or `all`")
    ladder.add_argument("--players", "--models", nargs="+", required=True, metavar="PLAYER", help=PLAYERS)
    ladder.add_argument("--suite", default="standard-v2", metavar="NAME", help=SCENES)
    ladder.add_argument("--scale", metavar="NAME", help="the bots' ratings, in place of the suite's")
    add_match_options(ladder, "the most on one rung, after which it is undecided (default: 300)")

    learn = command("learn", "play a model with and without memory, and show its learning curve")
    learn.add_argument("game", help="a game's name")
    learn.add_argument("--players", nargs="+", required=True, metavar="PLAYER", help="the model, then its opponents")
    learn.add_argument("--series", type=number(int, 1, 1000), default=1, metavar="K", help="repeats (default: 1)")
    add_match_options(learn, "matches in each series (default: 20)")

    audit = command("audit", "hunt for policies that understand nothing and still do well")
    add = audit.add_argument
    add("games", nargs="+", metavar="GAME", help="games by name, or `all`")
    add("--suite", default="standard-v2", metavar="NAME", help=SCENES)
    add("--budget", type=number(int, 1, 10**6), metavar="N", help="matches for each scene's search (default: 2,000)")
    add("--seeds", type=number(int, 2, 10**4), default=20, metavar="N", help="to confirm on (default: %(default)s)")
    add("--seed", type=number(int, 0, 999), default=0, metavar="S", help="another one gives another search")
    add("--opponent", default="bot", metavar="PLAYER", help="the scripted player that the search plays (default: bot)")
    add("--latency", type=number(float, 0, 3600), metavar="X", help="in real time, seconds in place of the suite's")
    add("--set", action="extend", nargs="+", default=[], metavar="KEY=VALUE", help="a game setting")
    add("--abilities", metavar="RUBRIC", help=RUBRIC)
    add("--workers", type=number(int, 1, 256), metavar="N", help="processes (default: one for each core, up to 8)")
    add_format(audit)
