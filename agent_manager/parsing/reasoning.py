"""Separates what a model said from what it only thought, and its JSON objects from its prose."""

import re
from dataclasses import dataclass

from agent_manager.parsing.loose_json import Loose, OverLimit, Parser

MAX_REPLY_LENGTH = 1_000_000
MAX_OBJECTS = 200

_XML_NAME = r"(?:\w{1,8}[:|])?(?:think|thinking|thoughts?|reasoning|reflection|scratchpad)(?:[:_]\w{1,16})?"
_MARKERS = (  # What opens and what closes a thought, by the models' chat templates.
    (rf"<{_XML_NAME}(?: [^<>]{{0,80}})?>", rf"<\\?/{_XML_NAME} ?>"),  # Qwen, DeepSeek, GLM, MiniMax, Seed, K2 and more
    (r"\[think\]", r"\[/think\]|\[begin final response\]"),  # Mistral; Apriel
    (r"\u25c1think\u25b7|<\|open\|>think<\|sep\|>", r"\u25c1/think\u25b7|<\|close\|>think<\|sep\|>"),  # Kimi
    (r"<\|channel\|>analysis", r"<\|channel\|>final ?(?:<\|constrain\|>)?\w{0,8}<\|message\|>"),  # gpt-oss
    (r"\Aanalysis(?=(?-i:[A-Z]))", r"assistantfinal(?: ?json)?"),  # The same, from a server that strips its tokens
    (r"<\|channel>", r"<channel\|>"),  # Gemma
    (r"<\|(?:start_thinking|inner_prefix)\|>", r"<\|(?:end_thinking|inner_suffix)\|>"),  # Command; Apertus
    (r"<\|content_thinking\|>", r"<\|content_text\|>"),  # Inkling
)
_OPEN, _CLOSE = ("|".join(patterns) for patterns in zip(*_MARKERS, strict=True))
BOX = r"</?answer>|<\|(?:begin|end)_of_box\|>"
_CONTROL = re.compile(
    rf"<\|(?:open|close)\|>\w+<\|sep\|>|<\|start\|>assistant|(?!{BOX})<\|\w+\|>|<turn\|>|\[END FINAL RESPONSE\]"
)
_TAG = re.compile(rf"(?P<open>{_OPEN})|(?P<close>{_CLOSE})", re.IGNORECASE)
_OBJECT = r"""\{(?=\s*+(?:["'\u201c}]|//|\w[\w -]{0,80}+:|\Z))"""
_TAG_OR_OBJECT = re.compile(rf"{_TAG.pattern}|{_OBJECT}", re.IGNORECASE)
_FRESH_START = re.compile(rf"{_TAG.pattern}|```|\n(?=\{{|\W{{0,4}}(?:final )?answer\**:)|[{{}}]", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class JsonObject:
    text: str
    members: dict[str, Loose] | None
    """`None` if the object is broken."""


def pieces(reply: str) -> list[str | JsonObject]:
    """The reply without its reasoning. A tag inside a whole JSON object belongs to the string that holds it."""
    if len(reply) > MAX_REPLY_LENGTH:
        raise OverLimit(f"It is longer than {MAX_REPLY_LENGTH:,} characters.")
    return _said(reply, _TAG_OR_OBJECT)


def spoken(text: str) -> str:
    """Plain text without its reasoning."""
    said = re.sub(BOX, "", "".join(map(str, _said(text, _TAG))))
    return text if said == text else said.strip()


def without_reasoning(reply: str) -> str:
    """A reply as it may be quoted back. Past the limits, nothing is."""
    try:
        return "".join(part if isinstance(part, str) else spoken(part.text) for part in pieces(reply))
    except OverLimit:
        return ""


def thoughts_in(reply: str) -> str:
    """The reasoning that `reply` marks with tags, without the tags."""
    thoughts, at = [], 0
    while found := _TAG.search(reply, at):
        end = _end_of_thought(reply, found) if found["open"] else found.end()
        thoughts.append(_TAG.sub("", reply[found.end() if found["open"] else at : end]).strip())
        at = end
    return "\n".join(filter(None, thoughts))


def _said(text: str, marks: re.Pattern[str]) -> list[str | JsonObject]:
    """All after a start tag that never closes, and all before a lone end tag, is reasoning too."""
    parser = Parser(text)
    said: list[str | JsonObject] = []
    at = objects = 0
    while found := marks.search(text, at):
        said.append(text[at : found.start()])
        if found["open"]:
            at = _end_of_thought(text, found)
        elif found["close"]:
            said, at = [], found.end()
        elif (objects := objects + 1) > MAX_OBJECTS:
            raise OverLimit(f"It holds more than {MAX_OBJECTS} JSON objects.")
        else:
            members, at = parser.object_at(found.start()) or (None, _end_of_broken(text, found.start()))
            said.append(JsonObject(text[found.start() : at], members))
    return [_CONTROL.sub("", part) if isinstance(part, str) else part for part in (*said, text[at:])]


def _end_of_thought(text: str, opening: re.Match[str]) -> int:
    """Only the tag that opened a thought closes it, since models nest one kind inside another."""
    name = _tag_name(opening)
    closing = (tag for tag in _TAG.finditer(text, opening.end()) if tag["close"] and _tag_name(tag) == name)
    return next((tag.end() for tag in closing), len(text))


def _tag_name(tag: re.Match[str]) -> str:
    name = re.match(r"<\W*(thought|reasoning|reflection|scratchpad)", tag[0].lower())
    return name[1] if name else "think"


def _end_of_broken(text: str, start: int) -> int:
    """Where the braces balance or the model plainly starts afresh, so that no fragment passes for an answer."""
    depth = 0
    for mark in _FRESH_START.finditer(text, start):
        if mark[0] not in ("{", "}"):
            return mark.start()
        depth += 1 if mark[0] == "{" else -1
        if depth == 0:
            return mark.end()
    return len(text)
