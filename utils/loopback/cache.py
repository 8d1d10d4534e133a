"""The prompt caches of current OpenAI and Claude models, as their makers document them.

Only a prefix that ends at a breakpoint is written, and only an exact match is read. The reply's format stands in
front of the prompt. Entries never expire here, and every call reaches the same cache.
"""

import json

from utils.loopback.wire import Json, Received, tokens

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
        prefixes = []
        for part in _parts(body):
            prompt += part.get("text", "")
            if ("cache_control" if claude else "prompt_cache_breakpoint") in part:
                prefixes.append(prompt)
        if not claude and body.get("prompt_cache_options", {}).get("mode") != "explicit":
            prefixes.append(prompt)
        fewest = FEWEST_TOKENS_CLAUDE if claude else FEWEST_TOKENS_OPENAI
        prefixes = [prefix for prefix in prefixes[-_MOST_BREAKPOINTS:] if tokens(prefix) >= fewest]
        read = max((tokens(prefix) for prefix in prefixes if (scope, prefix) in self._entries), default=0)
        self._entries.update((scope, prefix) for prefix in prefixes)
        return tokens(prompt), read, max(map(tokens, prefixes), default=0) - read


def _parts(body: Json) -> list[Json]:
    turns = body.get("messages") or body.get("input") or []
    contents = [body.get("system") or body.get("instructions") or "", *(turn["content"] for turn in turns)]
    return [part for content in contents for part in ([{"text": content}] if isinstance(content, str) else content)]
