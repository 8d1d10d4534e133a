"""The commands that prepare a folder for a run."""

from pathlib import Path

from octathlon.cli.arguments.shared import PLAYERS, NewCommand


def add_commands(command: NewCommand) -> None:
    command("init", "write starter configs into this folder, keeping every file that is there")

    doctor = command("doctor", "show which games, keys and players are ready here")
    doctor.add_argument("--players", "--models", nargs="+", default=[], metavar="PLAYER", help="try one form per game")

    create = command("create-yaml", "write task files from base files and a list of models")
    create.add_argument("--models", "--players", dest="players", nargs="+", required=True, metavar="M", help=PLAYERS)
    create.add_argument("--base", type=Path, metavar="DIR", help="base files (default: configs/eval_config_base)")
    create.add_argument("--output", type=Path, metavar="DIR", help="where tasks go (default: configs/eval_configs)")
    create.add_argument("--opponent", metavar="PLAYER", help="in place of each base file's")
    create.add_argument("--games", nargs="+", default=[], metavar="GAME", help="only these games")
    create.add_argument("--dry-run", action="store_true", help="check and list the tasks; write nothing")
