"""One model's settings: who serves it, with what key, how it samples and what it costs."""

import os
import re
from collections.abc import Mapping
from contextvars import ContextVar
from typing import Annotated, Any, Literal, Self

from pydantic import ConfigDict, Field, JsonValue, SecretStr, StringConstraints, field_validator, model_validator

from agent_manager.providers import model_names, prices
from agent_manager.providers.catalog import PROVIDERS, base_url, infer_provider, is_loopback, proxy_for, vertex_address
from games import InputError, Settings
from games._common.errors import unknown
from games._common.settings import fold

STAND_IN_KEY_ENV = "OCTATHLON_API_KEY"
DOTENV: ContextVar[Mapping[str, str | None]] = ContextVar("dotenv")
"""Keys and addresses for which the environment has no variable. A library call may not put them there."""
_SHAPES_PLAY = (
    "max_tokens",
    "temperature",
    "top_p",
    "reasoning_effort",
    "extra_body",
    "structured_output",
    "system_message",
)
_OUTPUT_LIMITS = ("max_tokens", "max_completion_tokens", "max_output_tokens")
_OURS_TO_SEND = ("model", "messages", "input", "system", "instructions", "stream", "n", "background", "api_key")


class ModelConfig(Settings):
    model_config = ConfigDict(hide_input_in_errors=True)

    model_name: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]
    provider: str | None = None
    api_url: str | None = None
    api_key: SecretStr | None = None
    api_key_env: str | None = None
    max_tokens: Annotated[int, Field(gt=0)] | None = None
    timeout: Annotated[float, Field(gt=0, le=86_400)] = 3600
    temperature: Annotated[float, Field(ge=0)] | None = None
    top_p: Annotated[float, Field(ge=0, le=1)] | None = None
    reasoning_effort: Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"] | None = None
    extra_body: dict[str, JsonValue] = Field(default_factory=dict)
    structured_output: Literal["auto"] | bool = "auto"
    price: prices.Price | None = None
    stream: Literal["auto"] | bool = "auto"
    idle_timeout: Annotated[float, Field(gt=0, le=86_400)] = 600
    system_message: bool = True

    @property
    def provider_name(self) -> str:
        """The provider that was given or, failing that, inferred."""
        return self.provider or infer_provider(self.model_name, self.api_url)

    @property
    def url(self) -> str:
        """Where calls go."""
        provider = PROVIDERS[self.provider_name]
        if self.api_url:
            return self.api_url
        if provider.url_env and (url := (_variable(provider.url_env) or "").strip()):
            try:
                return base_url(url)
            except InputError as error:
                raise InputError(f"{provider.url_env} {error}") from None
        if provider.url is None:
            raise InputError(f"{self.model_name} needs an address. Set `api_url` in a config, or {provider.url_env}.")
        return provider.url

    @property
    def local(self) -> bool:
        return PROVIDERS[self.provider_name].local or is_loopback(self.url)

    @property
    def cache_marks(self) -> Literal["anthropic", "openai"] | None:
        """Whose way of marking a prompt for the cache this model takes. Such models charge extra for a write."""
        name, routed = self.provider_name, self.provider_name == "openrouter"
        if PROVIDERS[name].api == "messages" or (routed and self.model_name.startswith("anthropic/")):
            return "anthropic"
        if (routed or name in ("openai", "openai-responses", "azure")) and model_names.takes_breakpoints(
            self.model_name
        ):
            return "openai"
        return None

    def resolved(self) -> Self:
        """With all that the environment supplies filled in, so that it means the same on any machine."""
        update: dict[str, object] = {"provider": self.provider_name, "api_url": self.url}
        proxy_for(self.url)  # One that cannot be used is reported before any match starts.
        if self.provider_name == "vertex":
            vertex_address(self.url)
        variable = self.api_key_env or PROVIDERS[self.provider_name].key_env
        if self.api_key is None and variable:
            try:
                key = _key(_variable(variable))
            except InputError as error:
                raise InputError(f"{variable} {error}") from None
            if key is None:
                raise InputError(f"{self.model_name} needs a key. Set {variable} in the environment or in .env.")
            update |= {"api_key": key, "api_key_env": variable}
        return self.model_copy(update=update)

    def identity(self) -> dict[str, Any]:
        """All that shapes play. Defaults are left out, so that a new setting does not rename old entrants."""
        shaping = self.model_dump(mode="json", include=set(_SHAPES_PLAY), exclude_defaults=True)
        return {"provider": self.provider_name, "model_name": self.model_name, **shaping}

    def shareable(self) -> dict[str, Any]:
        """The config as it may be saved and read again. It never holds a key."""
        data = self.model_dump(mode="json", exclude={"api_key"}, exclude_defaults=True)
        provider = PROVIDERS[self.provider_name]
        if (
            self.api_key
            and not self.api_key_env
            and provider.key_env
            and not (provider.url and provider.hosts(self.url))
        ):
            # Read again without its own key, this config would send the vendor's to a host that never had it.
            data["api_key_env"] = STAND_IN_KEY_ENV
        return data

    def price_known(self) -> bool:
        return self.tariff() is not None

    def cost(self, input_tokens: int, output_tokens: int) -> float | None:
        """The most that one call of this size can cost, in dollars, or `None` if the price is unknown."""
        tariff = self.tariff()
        return None if tariff is None else tariff.most(input_tokens, output_tokens)

    def tariff(self) -> prices.Tariff | None:
        provider = PROVIDERS[self.provider_name]
        premium = prices.CACHE_WRITE_PREMIUM if self.cache_marks else 1
        if self.price:
            return prices.FlatTariff.of(self.price, premium)
        if provider.local:
            return prices.FREE
        if provider.price_list:
            return prices.listed(self.model_name, provider.price_list, None, premium)
        if self.local:
            # A gateway on this machine may stand in front of a paid model.
            return prices.listed(self.model_name, None, None) or prices.FREE
        return prices.listed(self.model_name, None, self.url)

    @field_validator("provider", "api_url", "api_key_env", mode="before")
    @classmethod
    def _blank_is_absent(cls, value: object) -> object:
        return (value.strip() or None) if isinstance(value, str) else value

    @field_validator("provider")
    @classmethod
    def _known_provider(cls, name: str | None) -> str | None:
        if name is None:
            return None
        for known in PROVIDERS:
            if fold(known).replace("_", "") == re.sub(r"[_.]", "", fold(name)):
                return known
        if len(name) > max(map(len, PROVIDERS)) + 3:
            raise InputError(f"needs one of: {', '.join(PROVIDERS)}. A key goes under `api_key`.")
        raise unknown("provider", name, PROVIDERS)

    @field_validator("api_url")
    @classmethod
    def _plain_url(cls, url: str | None) -> str | None:
        return url and base_url(url)

    @field_validator("api_key", mode="before")
    @classmethod
    def _usable_key(cls, key: object) -> SecretStr | None:
        return _key(key.get_secret_value() if isinstance(key, SecretStr) else key)

    @field_validator("api_key_env")
    @classmethod
    def _variable_name(cls, name: str | None) -> str | None:
        if name and not re.fullmatch(r"[A-Z_][A-Z0-9_]*", name):
            raise InputError("needs the name of a variable in capitals, such as MY_API_KEY, not the key itself.")
        return name

    @field_validator("extra_body", mode="before")
    @classmethod
    def _empty_body(cls, body: object) -> object:
        return body or {}

    @field_validator("extra_body")
    @classmethod
    def _leaves_ours_alone(cls, body: dict[str, JsonValue]) -> dict[str, JsonValue]:
        for key in body:
            if key in _OUTPUT_LIMITS:
                raise InputError(f"may not set {key}. Use `max_tokens`, which budgets rely on.")
            if key in _OURS_TO_SEND:
                raise InputError(f"may not set {key}. Remove it.")
        return body

    @field_validator("structured_output", "stream", mode="before")
    @classmethod
    def _one_of_three(cls, value: object) -> object:
        if fold(value) not in ("auto", "true", "false", "yes", "no", "on", "off"):
            raise InputError("should be auto, true or false.")
        return value

    @model_validator(mode="after")
    def _has_a_home(self) -> Self:
        provider = PROVIDERS[self.provider_name]
        if not (self.api_url or provider.url or provider.url_env):
            raise InputError(f"the provider {self.provider} needs `api_url`. Add it in an LLM config.")
        return self


def _variable(name: str) -> str | None:
    return os.environ.get(name, DOTENV.get({}).get(name))


def _key(value: object) -> SecretStr | None:
    text = "" if value is None else str(value).strip()
    if not isinstance(value, str | int | None) or not re.fullmatch(r"[!-~]*", text):
        raise InputError("holds a space, a line break or another character that no key has. Copy the key again.")
    return SecretStr(text) if text else None
