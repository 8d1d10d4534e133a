"""The providers, and how to tell which one is meant."""

import ipaddress
import re
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Literal
from urllib.parse import urlsplit

from games._common.errors import InputError, brief, without_keys


@dataclass(frozen=True, slots=True)
class Provider:
    url: str | None
    key_env: str | None = None
    _: KW_ONLY
    api: Literal["chat", "responses", "messages"] = "chat"
    local: bool = False
    url_env: str | None = None
    price_list: str | None = None
    """Its id in genai-prices."""
    bounds_reasoning: bool = True
    """Whether `max_tokens` limits reasoning too."""

    def hosts(self, url: str) -> bool:
        """Whether `url` is the vendor's own, and so may be sent the vendor's key unasked."""
        return not self.local and self.url is not None and urlsplit(url)[:2] == urlsplit(self.url)[:2]


_OPENAI = "https://api.openai.com/v1"

PROVIDERS: Mapping[str, Provider] = {
    "openai": Provider(_OPENAI, "OPENAI_API_KEY", url_env="OPENAI_BASE_URL", price_list="openai"),
    "openai-responses": Provider(
        _OPENAI, "OPENAI_API_KEY", api="responses", url_env="OPENAI_BASE_URL", price_list="openai"
    ),
    "anthropic": Provider(
        "https://api.anthropic.com",
        "ANTHROPIC_API_KEY",
        api="messages",
        url_env="ANTHROPIC_BASE_URL",
        price_list="anthropic",
    ),
    "openrouter": Provider("https://openrouter.ai/api/v1", "OPENROUTER_API_KEY", price_list="openrouter"),
    "deepseek": Provider("https://api.deepseek.com", "DEEPSEEK_API_KEY", price_list="deepseek"),
    "gemini": Provider(
        "https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY", price_list="google"
    ),
    "mistral": Provider("https://api.mistral.ai/v1", "MISTRAL_API_KEY", price_list="mistral"),
    "together": Provider("https://api.together.ai/v1", "TOGETHER_API_KEY", price_list="together"),
    "xai": Provider("https://api.x.ai/v1", "XAI_API_KEY", price_list="x-ai", bounds_reasoning=False),
    "azure": Provider(None, "AZURE_OPENAI_API_KEY", url_env="AZURE_OPENAI_ENDPOINT", price_list="azure"),
    "bedrock": Provider(
        None, "AWS_BEARER_TOKEN_BEDROCK", api="messages", url_env="ANTHROPIC_BEDROCK_MANTLE_BASE_URL", price_list="aws"
    ),
    "vertex": Provider(None, "VERTEX_ACCESS_TOKEN", api="messages", url_env="VERTEX_ENDPOINT", price_list="google"),
    "ollama": Provider("http://localhost:11434/v1", local=True),
    "lmstudio": Provider("http://localhost:1234/v1", local=True),
    "vllm": Provider("http://localhost:8000/v1", local=True),
    "llamacpp": Provider("http://localhost:8080/v1", local=True),
    "compatible": Provider(None),
}

# Open-weight families are absent: a name such as gpt-oss or deepseek-r1 does not say who serves it.
_CLEAR_NAMES = {
    "anthropic": "claude",
    "gemini": "gemini",
    "openai": r"gpt(?!-oss)|chatgpt|o\d(-|$)",
    "deepseek": r"deepseek-(chat|reasoner|(v[\d.]+-)?(flash|pro))$",
    "xai": "grok",
    "mistral": r"(mi[a-z]*|magi|code|dev)stral-.*latest$",
}


def infer_provider(model_name: str, url: str | None) -> str:
    if url:
        hosts = (name for name, provider in PROVIDERS.items() if provider.hosts(url))
        # Saved entrants at xAI's address are `compatible`, and the provider is part of a fingerprint.
        return next((name for name in hosts if name != "xai"), "compatible")
    if "/" in model_name:
        return "openrouter"
    for name, pattern in _CLEAR_NAMES.items():
        if re.match(pattern, model_name, re.IGNORECASE):
            return name
    shown = without_keys(brief(model_name))
    raise InputError(
        f"cannot tell who serves {shown}. Add `api_url`, or `provider` with one of: {', '.join(PROVIDERS)}."
    )


def base_url(text: str) -> str:
    """The URL that API paths are added to. Errors never quote it, since it may hold a secret."""
    try:
        parts = urlsplit(text.strip())
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or not re.fullmatch(r"[!-~]+", text.strip()):
        raise InputError("needs a URL such as https://example.com/v1 or http://localhost:8000/v1.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise InputError("may hold no user, password or query, since it is saved with results. Use `api_key_env`.")
    path = re.sub(r"/(chat/completions|responses|messages)$", "", parts.path.rstrip("/"))
    return f"{parts.scheme}://{parts.netloc.lower()}{path}"


def vertex_address(url: str) -> tuple[str, str, str]:
    """The server's own URL, the project and the region."""
    if not (found := re.fullmatch(r"(.+)/projects/([^/]+)/locations/([^/]+)", url)):
        example = "https://aiplatform.googleapis.com/v1/projects/MY-PROJECT/locations/global"
        raise InputError(f"the provider vertex needs an `api_url` that names a project and a region, as in {example}.")
    return found[1], found[2], found[3]


def proxy_for(url: str) -> str | None:
    """The proxy that the environment names for `url`. Errors never quote it, since it may hold a password."""
    if is_loopback(url):
        return None
    from urllib.request import getproxies, proxy_bypass

    proxies, parts = getproxies(), urlsplit(url)
    kind = next((kind for kind in (parts.scheme, "all") if proxies.get(kind)), None)
    if kind is None or proxy_bypass(parts.netloc):
        return None
    proxy = proxies[kind] if "://" in proxies[kind] else f"http://{proxies[kind]}"
    if not proxy.lower().startswith(("http://", "https://")):
        raise InputError(
            f"{kind.upper()}_PROXY names a SOCKS or other proxy, and only HTTP proxies can be used. "
            f"Set {parts.scheme.upper()}_PROXY to an http:// address, or add {parts.hostname} to NO_PROXY."
        )
    return proxy


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified
