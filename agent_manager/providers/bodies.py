"""A request as each of the three APIs wants it."""

import functools
import hashlib
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from agent_manager.calls import Request
from agent_manager.providers import schemas, turns
from agent_manager.providers.catalog import PROVIDERS
from agent_manager.providers.config import ModelConfig

Json = dict[str, Any]

SCHEMA = "structured_output"
STREAM = "stream"
BREAKPOINT = "prompt_cache_breakpoint"
THINKING_DISABLED = "thinking.disabled"
"""One of Claude's two words for no thinking. Without it the other is sent, so the call loses nothing."""

ANTHROPIC_MAX_TOKENS = 16_000
MOST_TOKENS_UNSTREAMED = 4096
_SAMPLING = ("temperature", "top_p")
_ANTHROPIC_MARK = {"cache_control": {"type": "ephemeral"}}
_OPENAI_MARK = {BREAKPOINT: {"mode": "explicit"}}
_ANY_JSON = {"type": "json_object"}


def optional_parameters(config: ModelConfig, request: Request) -> frozenset[str]:
    """What this call would send and can do without, should the provider refuse it."""
    marks = config.cache_marks
    names = {name for name in _SAMPLING if getattr(config, name) is not None}
    # A changed schema misses Claude's prompt cache, and each miss costs more than no cache at all.
    if request.schema and config.structured_output == "auto" and marks != "anthropic" and _fits(config, request):
        names.add(SCHEMA)
    if marks == "openai":
        names.add(BREAKPOINT)
    if config.reasoning_effort == "none" and PROVIDERS[config.provider_name].api == "messages":
        names.add(THINKING_DISABLED)
    long = config.max_tokens is None or config.max_tokens > MOST_TOKENS_UNSTREAMED
    if long if config.stream == "auto" else config.stream:
        names.add(STREAM)
    return frozenset(names)


def _fits(config: ModelConfig, request: Request) -> bool:
    """Whether a schema that changes with each form can go unasked. Tools and whole conversations would miss a cache."""
    if request.tools:
        return False
    return not request.ongoing or PROVIDERS[config.provider_name].local or _json_mode(config, request)


def build(config: ModelConfig, request: Request, optional: frozenset[str]) -> Json:
    """The body for a resolved config, with just those optional parameters that are named."""
    if SCHEMA not in optional and config.structured_output is not True:
        request = Request(request.system, request.messages, None, request.tools, request.ongoing)
    if not config.system_message and request.system and request.messages:
        first, *later = request.messages
        request = replace(
            request, system="", messages=(replace(first, text=f"{request.system}\n\n{first.text}"), *later)
        )
    for_api = _BUILDERS[PROVIDERS[config.provider_name].api]
    if request.tools:
        body = for_api(config, replace(request, schema=None), optional) | {"tools": turns.tools(config, request)}
    else:
        body = for_api(config, request, optional)
    body |= {name: getattr(config, name) for name in _SAMPLING if name in optional}
    if BREAKPOINT in optional:
        # Left to itself, the model writes each whole prompt to the cache, at a premium, and never reads one back.
        body |= {"prompt_cache_options": {"mode": "explicit"}, "prompt_cache_key": _cache_key(request.system)}
    if STREAM in optional:
        body["stream"] = True
    return _merged({"model": config.model_name, **body}, config.extra_body)


@functools.lru_cache(maxsize=256)
def _cache_key(system: str) -> str:
    return hashlib.sha256(system.encode(errors="replace")).hexdigest()[:32]


def _json_mode(config: ModelConfig, request: Request) -> bool:
    """DeepSeek takes no schema. OpenAI puts one in front of the rules, where each new form would spoil the cache."""
    if config.structured_output != "auto":
        return False
    return config.provider == "deepseek" or (config.cache_marks == "openai" and _spells_out_schema(request))


def _spells_out_schema(request: Request) -> bool:
    """Whether the prompt asks for JSON, as JSON mode requires, and names each field, as a game's form does."""
    prompt = "\n".join([request.system, *(message.text for message in request.messages)])
    fields = (request.schema or {}).get("properties", ())
    return "json" in prompt.lower() and all(f'"{name}"' in prompt for name in fields)


def _merged(ours: Json, theirs: Mapping[str, Any]) -> Json:
    merged = dict(ours)
    for key, value in theirs.items():
        nested = isinstance(value, dict) and isinstance(ours.get(key), dict)
        merged[key] = _merged(ours[key], value) if nested else value
    return merged


def _chat(config: ModelConfig, request: Request, optional: frozenset[str]) -> Json:
    provider, schema = config.provider_name, request.schema
    # OpenRouter passes Anthropic's mark on.
    mark: Json = (
        _ANTHROPIC_MARK if config.cache_marks == "anthropic" else _OPENAI_MARK if BREAKPOINT in optional else {}
    )
    messages = turns.for_chat(config, request, mark)
    if request.system:
        system = [{"type": "text", "text": request.system, **mark}] if mark else request.system
        messages.insert(0, {"role": "system", "content": system})
    body: Json = {"messages": messages}
    if config.max_tokens:
        body["max_completion_tokens" if provider in ("openai", "azure") else "max_tokens"] = config.max_tokens
    if STREAM in optional and provider != "mistral":  # Mistral sends the counts unasked, and refuses unknown keys.
        body["stream_options"] = {"include_usage": True}
    if config.reasoning_effort:
        body |= _chat_effort(provider, config.reasoning_effort)
    if schema and _json_mode(config, request):
        body["response_format"] = _ANY_JSON
    elif schema:
        fitted = schema if PROVIDERS[provider].local else schemas.for_hosted(schema)
        format_ = {"name": "reply", "strict": True, "schema": fitted}
        body["response_format"] = {"type": "json_schema", "json_schema": format_}
    chosen = (config.reasoning_effort, config.temperature, config.top_p)
    if provider == "openrouter" and (config.structured_output is True or any(value is not None for value in chosen)):
        # Otherwise OpenRouter may pick a host that ignores them without a word.
        body["provider"] = {"require_parameters": True}
    return body


def _chat_effort(provider: str, effort: str) -> Json:
    if provider == "openrouter":
        return {"reasoning": {"effort": effort}}
    if provider == "deepseek":
        if effort == "none":
            return {"thinking": {"type": "disabled"}}
        return {"thinking": {"type": "enabled"}, "reasoning_effort": effort}
    if provider == "llamacpp":
        template = {"reasoning_effort": effort, "enable_thinking": effort != "none"}
        return {"reasoning_effort": effort, "chat_template_kwargs": template}
    return {"reasoning_effort": effort}


def _responses(config: ModelConfig, request: Request, optional: frozenset[str]) -> Json:
    mark = _OPENAI_MARK if BREAKPOINT in optional else {}
    body: Json = {"input": turns.for_responses(config, request, mark), "store": False}
    if BREAKPOINT in optional and request.system:  # `instructions` cannot carry one.
        rules = {"type": "input_text", "text": request.system, **_OPENAI_MARK}
        body["input"].insert(0, {"type": "message", "role": "developer", "content": [rules]})
    elif request.system:
        body["instructions"] = request.system
    if config.max_tokens:
        body["max_output_tokens"] = config.max_tokens
    if config.reasoning_effort:
        body["reasoning"] = {"effort": config.reasoning_effort}
    if request.schema and _json_mode(config, request):
        body["text"] = {"format": _ANY_JSON}
    elif request.schema:
        fitted = schemas.for_hosted(request.schema)
        body["text"] = {"format": {"type": "json_schema", "name": "reply", "strict": True, "schema": fitted}}
    return body


def _messages(config: ModelConfig, request: Request, optional: frozenset[str]) -> Json:
    body: Json = {
        "max_tokens": config.max_tokens or ANTHROPIC_MAX_TOKENS,
        "messages": turns.for_anthropic(config, request, _ANTHROPIC_MARK),
    }
    if request.system:
        body["system"] = [{"type": "text", "text": request.system, **_ANTHROPIC_MARK}]
    output: Json = {}
    if config.reasoning_effort == "none":
        body["thinking"] = {"type": "disabled" if THINKING_DISABLED in optional else "between_tools"}
    elif config.reasoning_effort:
        if "thinking" not in config.extra_body:
            body["thinking"] = {"type": "adaptive", "display": "summarized"}
        output["effort"] = config.reasoning_effort
    if request.schema:
        output["format"] = {"type": "json_schema", "schema": schemas.for_anthropic(request.schema)}
    return body | {"output_config": output} if output else body


_BUILDERS = {"chat": _chat, "responses": _responses, "messages": _messages}
