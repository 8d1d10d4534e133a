"""Reads an error body and decides whose fault it is."""

import email.utils
import math
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from agent_manager.calls import DoubtfulSetupFault, ProviderFault, SetupFault, Stop
from agent_manager.providers import model_names
from agent_manager.providers.bodies import BREAKPOINT, SCHEMA, STREAM, THINKING_DISABLED
from agent_manager.providers.catalog import PROVIDERS
from agent_manager.providers.config import ModelConfig

MAX_QUOTE = 400
_MAX_SEARCHED = 4000

# Gemini words a passing rate limit as "exceeded your current quota", so a 429 is judged by its codes alone.
_NO_CREDIT_CODE = re.compile("insufficient_quota|credit_balance|spend_limit|billing_(error|hard_limit|not_active)")
_NO_CREDIT = re.compile("credit balance|insufficient (balance|credit|fund)|usage limits?|spend(ing)? limit")
_BAD_KEY = re.compile("api[ _-]?key|authentication_error")
_TOO_LONG = re.compile("context[ _](length|size|window)|(prompt|input) is too long|input token count|max_model_len")
_NO_MODEL = re.compile(r"model_not_found|(invalid|unknown) model|not a valid model|model.{0,80}not (found|exist)")
_RETIRED = re.compile(r"model.{0,80}(deprecated|retired|decommissioned|shut down|no longer (available|supported))")
_NO_SYSTEM = re.compile(
    r"(system|developer)[ _](role|message|prompt|instruction)s?.{0,30}(not (supported|enabled|allowed)|unsupported)"
    r"|not support.{0,12}(system|developer)|roles must alternate|only (user and assistant|supports user)"
)
# Azure's content_filter_error means that the filter is down.
_FILTER_CODE = re.compile(
    "content_filter(?!_error)|content_policy_violation|invalid_prompt|inspection_failed|moderation"
)
_PROMPT_FILTERED = re.compile(
    "content exists risk|prohibited_content|content violates usage guidelines"
    "|content management policy|flagged as potentially violating"
)
_REPLY_FILTERED = re.compile("blocked by content filtering|(bio|cyber|misalignment)_policy")
_OUT_OF_ROOM = re.compile("output limit was reached|max completion tokens reached")
_NOT_JSON = re.compile("json_validate_failed|output_parse_failed|tool_use_failed")
_HOST_FAILED = "provider returned error"
_BARE_REFUSAL = re.compile("invalid[ _]argument")
_EFFORT = re.compile("effort|reasoning|thinking")
_TOOLS_NEED_RESPONSES = re.compile("tools.{0,200}/v1/responses")
_NO_TOOLS = re.compile(
    r"(not|that) support (tool|function)|(tools?|function)( \w+)? (is |are )?not (supported|enabled)"
)
_TOOLS_ARE_OFF = re.compile("enable-auto-tool-choice|requires --jinja")
_NO_IMAGES = "image input is not supported"
_PARAMETERS = {
    STREAM: re.compile(r"\bstream(ing|_options)?\b"),
    BREAKPOINT: re.compile("prompt_cache"),
    "temperature": re.compile("temperature"),
    "top_p": re.compile("top[_ -]?p\\b"),
    SCHEMA: re.compile(
        r"response[_ ]format|schema|(text|output_config)\.format|grammar|structured|json[ _](mode|object)"
    ),
    THINKING_DISABLED: re.compile("thinking"),
}
_STATUS_OF_TYPE = {
    "rate_limit": 429,
    "authentication_error": 401,
    "invalid_api_key": 401,
    "context_length_exceeded": 400,
    "invalid_request_error": 400,
}


@dataclass(frozen=True, slots=True)
class ErrorResponse:
    status: int
    """The HTTP status or, for an error inside a 200, the one that it stands for."""
    message: str
    codes: str
    parameter: str
    retry_after: float | None
    inside_success: bool
    generated: str
    """What the model wrote, if the provider rejected that and quotes it."""
    mid_reply: bool
    """The model had begun to write, so the request was accepted and may be charged for."""

    @classmethod
    def read(cls, status: int, headers: Mapping[str, str], data: Any, text: str) -> "ErrorResponse":
        """`data` is the parsed body if it was JSON, and `text` the body as it came."""
        error = data[0] if isinstance(data, list) and data else data
        mid_reply = False
        if isinstance(error, dict):
            written = error.get("message")  # A choice holds its message beside its error.
            begun = isinstance(written, dict) and any(map(written.get, ("content", "reasoning", "reasoning_content")))
            mid_reply = begun or bool(error.get("output"))
            error = error.get("error") or error
        if not isinstance(error, dict):
            error = {"message": error if isinstance(error, str) else text}
        details = error.get("details")
        codes = [error.get("type"), error.get("code"), details.get("error_code") if isinstance(details, dict) else None]
        if isinstance(metadata := error.get("metadata"), dict) and metadata.get("reasons"):
            codes.append("moderation")
        named = " ".join(str(code) for code in codes if code).lower()[:_MAX_SEARCHED]
        if inside := 200 <= status < 300:
            code = error.get("code")
            by_type = next((meant for kind, meant in _STATUS_OF_TYPE.items() if kind in named), 500)
            status = code if isinstance(code, int) and 400 <= code < 600 else by_type
        parameter = str(error.get("param") or "")[:_MAX_SEARCHED].lower()
        generated = str(error.get("failed_generation") or "")
        message = _message(error) or text
        return cls(status, message, named, parameter, _retry_after(headers), inside, generated, mid_reply)

    @property
    def free(self) -> bool:
        """The provider's content filter turned the prompt down, so the model never ran."""
        return self._filtered and not self.mid_reply

    @property
    def stop(self) -> Stop | None:
        """How the model's reply ended, if this error is the provider's way of saying that."""
        # An error in a stream often has no status of its own.
        if not (self.status in (400, 403) or self.inside_success):
            return None
        if self._filtered or _REPLY_FILTERED.search(self._said):
            return "refused"
        if _OUT_OF_ROOM.search(f"{self._said} {self.generated[:MAX_QUOTE]}"):
            return "cut_off"
        return "complete" if _NOT_JSON.search(self._said) else None

    @property
    def refuses_unnamed(self) -> bool:
        """OpenRouter has no host for some parameter, and does not say which."""
        return self.status == 404 and "requested parameters" in self._said and not self.mid_reply

    def refused(self, sent: frozenset[str]) -> str | None:
        """Which of these parameters the provider objects to."""
        if self.status not in (400, 422) or self.mid_reply or _TOO_LONG.search(self._said):
            return None
        for evidence in (self.parameter, self._said):
            for name, pattern in _PARAMETERS.items():
                if name in sent and pattern.search(evidence):
                    return name
            if _EFFORT.search(evidence):
                break
        # Gemini does not say which argument is invalid, and it is most often the schema.
        bare = _BARE_REFUSAL.search(self._said) and not _EFFORT.search(self._said)
        return SCHEMA if bare and SCHEMA in sent else None

    def fault(self, config: ModelConfig, quote: str) -> ProviderFault | SetupFault:
        """`quote` is the message, made safe to show."""
        said = f"HTTP {self.status}{' inside a 200' if self.inside_success else ''}: {quote}"
        if (self._unpaid or not self.mid_reply) and (advice := self._advice(config)):
            certain = self._unpaid or _BAD_KEY.search(self._said) or _TOO_LONG.search(self._said)
            kind = SetupFault if certain else DoubtfulSetupFault
            return kind(f"{config.model_name}: {advice} ({config.provider} said {said})")
        return ProviderFault(
            f"{config.provider}: {said}",
            retry_after=self.retry_after,
            rate_limited=self.status in (402, 429),
            # A gateway that gave up waiting has not stopped the model behind it.
            maybe_billed=self.inside_success or self.status in (408, 502, 504, 524),
        )

    @property
    def _said(self) -> str:
        return f"{self.codes} {self.parameter} {self.message[:_MAX_SEARCHED].lower()}"

    @property
    def _filtered(self) -> bool:
        return bool(_FILTER_CODE.search(self.codes) or _PROMPT_FILTERED.search(self._said))

    @property
    def _unpaid(self) -> bool:
        in_words = self.status in (400, 403) and _NO_CREDIT.search(self._said)
        return bool((self.status == 402 and self.retry_after is None) or in_words or _NO_CREDIT_CODE.search(self.codes))

    def _advice(self, config: ModelConfig) -> str | None:
        """The cause and the fix, unless waiting may help."""
        status, said = self.status, self._said
        if self._unpaid:
            return "the account is out of credit or at its spending limit. Add credit, then run the same command again."
        if _NO_IMAGES in said:
            return "this model takes no images. Choose one that does, or play from text."
        if _TOOLS_NEED_RESPONSES.search(said):
            return "this model takes tools only through the Responses API. Set `provider: openai-responses`."
        if _NO_TOOLS.search(said) or _TOOLS_ARE_OFF.search(said):
            return "this model or its server takes no tools. Turn them on in the server, or drop `tools`."
        if status == 429 and "request too large" in said:
            return "one call is over the account's tokens-per-minute limit. Lower `max_tokens` or raise the limit."
        # Local servers report a chat template's complaint as a 500.
        if config.system_message and _NO_SYSTEM.search(said):
            return "this model takes no system message. Set `system_message: false` to send the rules as the user's."
        if status in (402, 408, 409, 425, 429, 499) or status >= 500 or (status == 404 and _HOST_FAILED in said):
            return None
        if status == 401 or (status in (400, 403) and _BAD_KEY.search(said)):
            if config.api_key is None:
                return "the server wants a key. Set `api_key_env` to the variable that holds it."
            return f"the key was refused. Check {config.api_key_env or '`api_key`'}."
        if status == 413 or _TOO_LONG.search(said):
            prompt = "conversation_length" if getattr(config, "conversation", False) else "history"
            return f"the prompt is too long. Lower `{prompt}` or `max_tokens`, or give the model a larger context."
        if self.refuses_unnamed:
            return "no host takes these settings. Change `reasoning_effort`, `structured_output` or `extra_body`."
        missing = status in (404, 410) or _NO_MODEL.search(said)
        if missing and model_names.is_retired(config.model_name):
            return f"this model was retired on {model_names.retirement(config.model_name)}. Choose a current one."
        if status == 410 or _RETIRED.search(said):
            return "this model is retired. Choose a current one."
        if missing:
            return f"no such model at {config.api_url}. Check `model_name` and `api_url`, which often ends in /v1."
        if status == 403:
            return "access was denied. Check that the key's account may use this model."
        if status < 400:
            return f"{config.api_url} redirects, and keys do not follow redirects. Set `api_url` to the final address."
        if (
            config.reasoning_effort == "none"
            and PROVIDERS[config.provider_name].api == "messages"
            and "thinking" in said
        ):
            return "this model always thinks, so it refuses `reasoning_effort: none`. Its lowest level is `low`."
        if config.reasoning_effort and _EFFORT.search(said):
            return f"`reasoning_effort: {config.reasoning_effort}` was refused. Choose another level or remove it."
        if config.structured_output is True and _PARAMETERS[SCHEMA].search(said):
            return "the reply schema was refused. Set `structured_output` to auto or false."
        if config.provider == "compatible" and "max_completion_tokens" in said:
            return "this server wants OpenAI's own parameters. Set `provider: openai` beside `api_url`."
        return None if self.inside_success else "the request was refused. Check the model's config."


def _message(error: dict[str, Any]) -> str:
    message = error.get("message") or error.get("detail") or ""
    if isinstance(message, dict):
        message = message.get("detail") or message
    if isinstance(message, list):
        # Validation errors echo the request under "input", which would seem to name every parameter.
        message = "; ".join(f"{e.get('loc')}: {e.get('msg')}" if isinstance(e, dict) else str(e) for e in message[:5])
    metadata = error.get("metadata")
    upstream = metadata.get("raw") if isinstance(metadata, dict) else None
    return f"{message}: {upstream}" if upstream else str(message)


def _retry_after(headers: Mapping[str, str]) -> float | None:
    value = headers.get("retry-after", "")
    try:
        seconds = float(headers["retry-after-ms"]) / 1000 if "retry-after-ms" in headers else float(value)
    except ValueError:
        try:
            seconds = email.utils.parsedate_to_datetime(value).timestamp() - time.time()
        except (ValueError, OverflowError):
            return None
    return max(seconds, 0) if math.isfinite(seconds) else None
