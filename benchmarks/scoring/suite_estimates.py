"""The calls and tokens that `--dry-run` expects of one model, in each standard suite and in the demo."""

import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

COMMANDS = ("run --suite full-v1 --players", "run --suite lite-v1 --players", "demo --models")


def estimate(command: str) -> str:
    """The headings of the dry run's table, and its total."""
    with tempfile.TemporaryDirectory() as folder:
        arguments = [*command.split(), "openai:gpt-6-luna", "--dry-run", "--output", folder]
        printed = subprocess.check_output([sys.executable, "-m", "octathlon", *arguments], text=True)
    return "\n".join(line for line in printed.splitlines() if line.startswith(("task", "total")))


def main() -> None:
    with ThreadPoolExecutor() as pool:
        for command, lines in zip(COMMANDS, pool.map(estimate, COMMANDS), strict=True):
            print(f"octathlon {command} MODEL --dry-run\n{lines}")


if __name__ == "__main__":
    main()
