"""The prompt caches of current OpenAI and Claude models, as their makers document them.

Only a prefix that ends at a breakpoint is written, and only an exact match is read. The reply's format and the
tools stand in front of the prompt. Entries never expire here, and every call reaches the same cache.
"""

import json

from utils.loopback.wire import Json, Received, texts, tokens

FEWEST_TOKENS_OPENAI = 1024
FEWEST_TOKENS_CLAUDE = 512
_MOST_BREAKPOINTS = 4


class PromptCache:
    def __init__(self) -> None:
        self._entries: set[tuple[str, str]] = set()

    def serve(self, request: Received) -> tuple[int, int, int]:
        """The request's input tokens: all of them, those read from the cache, and those written to it."""
        body, claude = request.body, request.api == "/v1/messages"
        shaping = ("prompt_cache_key", "reasoning_effort", "reasoning", "thinking", "output_config", "response_format")
        scope = json.dumps([request.model, body.get("text"), *(body.get(key) for key in shaping)])
        prompt = json.dumps(request.schema) if request.schema else ""
        prompt += json.dumps(body["tools"]) if "tools" in body else ""
        prefixes = []
        for part in _parts(request):
            prompt += part.get("text", "") + "".join(texts({"content": [part | {"text": ""}]}))
            if ("cache_control" if claude else "prompt_cache_breakpoint") in part:
                prefixes.append(prompt)
        if not claude and body.get("prompt_cache_options", {}).get("mode") != "explicit":
            prefixes.append(prompt)
        fewest = FEWEST_TOKENS_CLAUDE if claude else FEWEST_TOKENS_OPENAI
        prefixes = [prefix for prefix in prefixes[-_MOST_BREAKPOINTS:] if tokens(prefix) >= fewest]
        read = max((tokens(prefix) for prefix in prefixes if (scope, prefix) in self._entries), default=0)
        self._entries.update((scope, prefix) for prefix in prefixes)
        return tokens(prompt), read, max(map(tokens, prefixes), default=0) - read


def _parts(request: Received) -> list[Json]:
    system = request.body.get("system") or request.body.get("instructions") or ""
    parts: list[Json] = []
    for turn in [{"content": system}, *request.turns]:
        parts += turn["content"] if isinstance(turn.get("content"), list) else [{"text": "".join(texts(turn))}]
    return parts
