"""Messages name the command line's flags. A Python caller reads its arguments' names in their place."""

import contextlib
import re
from collections.abc import Iterator

from games import InputError

_NAMED_ALIKE = (
    "among anchor budget_usd concurrency effort games matches on_invalid output players prior ray_address repeats "
    "scale seed suite wandb weave workers"
)
_ARGUMENTS = {"--set": "settings", "--backend ray": "ray_address"}
_ARGUMENTS |= {f"--{name.replace('_', '-')}": name for name in _NAMED_ALIKE.split()}
_FLAG = re.compile(rf"(?<![\w/-])({'|'.join(_ARGUMENTS)})(?![\w/-])")


def naming_arguments(message: str) -> str:
    """A whole command that the message suggests stays as it is."""
    advice, command, rest = message.partition(": octathlon ")
    return _FLAG.sub(lambda flag: f"`{_ARGUMENTS[flag[0]]}`", advice) + command + rest


@contextlib.contextmanager
def errors_naming_arguments() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.args = (naming_arguments(str(error)),)
        raise
