"""What a model's name tells: whether it is retired, how it caches, and whether another name means the same model."""

import functools
import re
from datetime import UTC, date, datetime

_DATED = re.compile(r"[-@]((\d{4}-)?\d\d-\d\d|\d{8}|\d{4}|00\d)$")
_GPT_VERSION = re.compile(r"(?:openai/|ft:)?gpt-(\d)(?:\.(\d+))?(?!\d)")
_FIRST_GPT_WITH_BREAKPOINTS = (5, 6)
# Words that choose a route or a version, and no other model.
_DECORATION = re.compile(r"^.*/|^([a-z]+\.)?anthropic\.|[-:]latest$|:(free|nitro|floor|exacto)$|\.gguf$|-v1:0$")

# The makers' announced dates, as their SDKs list them.
_LAST_DAYS = {
    date(2026, 2, 17): "chatgpt-4o-latest",
    date(2026, 7, 23): "gpt-5-chat-latest gpt-5.1-chat-latest gpt-5.1-codex",
    date(2026, 8, 10): "gpt-5.2-chat-latest gpt-5.3-chat-latest",
    date(2026, 10, 23): "gpt-3.5-turbo gpt-4 gpt-4-turbo gpt-4.1-nano gpt-4o-2024-05-13 o1 o3-mini o4-mini",
    date(2026, 12, 11): "gpt-5 gpt-5-mini gpt-5-nano o3",
    date(2027, 1, 14): "gpt-4.1 gpt-4.1-mini gpt-4o gpt-4o-mini",
    date(2027, 1, 22): "claude-opus-4-5",
    date(2027, 4, 1): "gpt-5.1 gpt-5.4-nano",
}
_RETIREMENTS = {name: day for day, names in _LAST_DAYS.items() for name in names.split()}


def retirement(model_name: str) -> date | None:
    """The day on which the model's maker shuts it down, if one is announced."""
    name = model_name.lower().rpartition("/")[2]
    return _RETIREMENTS.get(name) or _RETIREMENTS.get(_DATED.sub("", name))


def is_retired(model_name: str) -> bool:
    return (day := retirement(model_name)) is not None and day <= datetime.now(UTC).date()


@functools.lru_cache(maxsize=256)
def takes_breakpoints(model_name: str) -> bool:
    """Whether this is one of the OpenAI models that charge for cache writes, and can be told what to cache."""
    version = _GPT_VERSION.match(model_name.lower())
    return version is not None and (int(version[1]), int(version[2] or 0)) >= _FIRST_GPT_WITH_BREAKPOINTS


@functools.lru_cache(maxsize=256)
def same_model(asked: str, answered: str) -> bool:
    """Whether `answered` names the model that was `asked` for, or a dated version of it."""
    asked, answered = (_DECORATION.sub("", name.lower()) for name in (asked, answered))
    if not _DATED.search(asked):
        answered = _DATED.sub("", answered)
    # Gateways write claude-sonnet-4-5 as claude-4.5-sonnet.
    return all(re.findall(kind, asked) == re.findall(kind, answered) for kind in ("[a-z]+", r"\d+"))
