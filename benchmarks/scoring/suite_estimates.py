"""The calls and tokens that `--dry-run` expects of one model, in each standard suite and in the demo."""

import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

COMMANDS = (*(f"run --suite {size}-v2 --players" for size in ("lite", "standard", "full")), "demo --models")


def estimate(command: str) -> str:
    """The headings of the dry run's table, its total, and the intervals to expect."""
    with tempfile.TemporaryDirectory() as folder:
        arguments = [*command.split(), "openai:gpt-6-luna", "--dry-run", "--output", folder]
        printed = subprocess.check_output([sys.executable, "-m", "octathlon", *arguments], text=True)
    return "\n".join(line for line in printed.splitlines() if line.startswith(("game", "task", "total", "Expect")))


def main() -> None:
    with ThreadPoolExecutor() as pool:
        for command, lines in zip(COMMANDS, pool.map(estimate, COMMANDS), strict=True):
            print(f"octathlon {command} MODEL --dry-run\n{lines}")


if __name__ == "__main__":
    main()
