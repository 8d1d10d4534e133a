"""What a user can set about how a model is prompted."""

from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, JsonValue, field_validator, model_validator

import games
from agent_manager.agent import custom
from agent_manager.prompts import template
from games._common.errors import InputError, under, unknown
from games._common.settings import fold

PROMPT_VERSION = 1
"""Raised whenever the shipped prompts change."""


class AgentOptions(games.Settings):
    hints: bool = False
    """Add the game's strategy notes to the prompt."""
    history: int | None = Field(default=None, ge=0)
    """How many lines of the log to show; by default, as many as the game suggests."""
    review: bool = False
    """Criticise each move, propose another and choose between them."""
    advisor: bool | Annotated[int, Field(ge=0, le=1000)] = 0
    """Get advice on a form, then fill it in with concurrent calls of this many fields each. `true` is 1."""
    memory: bool = False
    """Write notes after each match of a task, and read them in the next."""
    notes: bool = False
    """Write private notes with each move, and read them in the next prompt of the same match."""
    vision: bool = False
    """Attach the seat's drawing as an image."""
    prompt: str | dict[str, str] | None = None
    """A template's path or its own text; or either of these by game name."""
    agent: str | None = None
    """A user's class, as `module:Class` or `file.py:Class`."""
    agent_args: dict[str, JsonValue] | None = None
    """Keyword arguments for that class."""
    conversation: bool = False
    """Play the match as one running chat, in which the model sees its earlier turns."""
    conversation_length: int = Field(default=100_000, ge=10_000, le=10_000_000)
    """The characters past which the model sums the chat up, and it starts again from that summary."""
    tools: bool = False
    """Move by a tool call, after look-ups if the model wants any."""
    look_ups: int = Field(default=3, ge=0, le=50)
    """The most look-ups for one decision."""

    @field_validator("advisor")
    @classmethod
    def _one_spelling(cls, advisor: int) -> int:
        return int(advisor)

    @model_validator(mode="after")
    def _fit_together(self) -> Self:
        for limit, option in (("conversation_length", "conversation"), ("look_ups", "tools")):
            if getattr(self, limit) != AgentOptions.model_fields[limit].default and not getattr(self, option):
                raise InputError(f"{limit}: does nothing without `{option}: true`. Add that, or drop this key.")
        for option in ("review", "advisor", "notes") if self.conversation else ():
            if getattr(self, option):
                raise InputError(f"{option}: is for requests that stand alone. Drop it or `conversation`.")
        return self

    def loaded(self, base: Path) -> Self:
        """These options, checked, with templates inlined and the agent's file found from `base`."""
        options = self.anchored(base)
        if options.agent:
            with under("agent_args" if self.agent_args else "agent"):
                custom.check_arguments(custom.load(options.agent), self.agent_args or {})
        elif self.agent_args:
            raise InputError("agent_args: is for a class of your own. Name one in `agent`, or drop this key.")
        return options

    def anchored(self, base: Path) -> Self:
        """The same for a part of a config, whose agent's arguments may stand in another part."""
        return self.model_copy(update={"prompt": self._loaded_prompt(base), "agent": self._loaded_agent(base)})

    def agent_identity(self) -> dict[str, Any]:
        """What tells one entrant from another. Defaults are left out, so a new option changes no fingerprint."""
        options = self.loaded(Path())
        values = {name: getattr(options, name) for name in AgentOptions.model_fields}
        identity = {k: v for k, v in values.items() if v != AgentOptions.model_fields[k].default and v != {}}
        if options.agent:
            identity["agent"] = custom.identity(options.agent)
        return {"prompt_version": PROMPT_VERSION, **identity}

    def template_for(self, game: str) -> str | None:
        """The user's template for this game, once `loaded`."""
        return self.prompt.get(game) if isinstance(self.prompt, dict) else self.prompt

    def _loaded_prompt(self, base: Path) -> str | dict[str, str] | None:
        if not isinstance(self.prompt, dict):
            with under("prompt"):
                return None if self.prompt is None else self._template_text(self.prompt, base, "default")
        texts = {}
        for name, source in self.prompt.items():
            with under("prompt"):
                if (game := fold(name)) not in games.names():
                    raise unknown("game", name, games.names())
                if game in texts:
                    raise InputError(f"{game} is given twice. Keep one.")
            with under(f"prompt.{game}"):
                texts[game] = self._template_text(source, base, game)
        return dict(sorted(texts.items()))

    def _template_text(self, source: str, base: Path, game: str) -> str:
        inline = "\n" in source.strip() or "{" in source
        path = base / Path(source.strip())
        with under("the template" if inline else str(path)):
            text = source if inline else _read(path)
            used = template.placeholders("\n".join(template.parts_for(game, text)))
            for option, needed in (("hints", "hints"), ("history", "log")):
                if getattr(self, option) and needed not in used:
                    raise InputError(f"has no {{{{{needed}}}}}, so `{option}` would do nothing. Add it or drop that.")
        return template.tidy(text)

    def _loaded_agent(self, base: Path) -> str | None:
        if self.agent is None:
            return None
        with under("agent"):
            name = custom.anchored(self.agent, base)
            custom.load(name)
        return name


def _read(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            return file.read(template.MAX_TEMPLATE_LENGTH + 1)
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror}). Check the path.") from None
    except ValueError:
        raise InputError("is not UTF-8 text. Save it as UTF-8.") from None
