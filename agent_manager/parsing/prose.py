"""Answers stated outside JSON, for a form with a single choice: `ANSWER: 3`, a bare label, a bulleted list."""

import re
from dataclasses import dataclass
from itertools import groupby, takewhile

from agent_manager.parsing.labels import MAX_LABEL_LENGTH, NEGATION, RETRACTION, Labels, plain
from games import SeveralOf

MAX_LINES = 500
"""Prose is searched this far back from its end."""
_MAX_MARKERS = 20
_MAX_ITEMS = 1_000

_COMMA = re.compile(r"[,;\n]")
_ITEM = re.compile(r"(?:[-*+\u2022]|\**(\d{1,4})[.)])\s+(.*)")
_NEGATED = re.compile(rf"(?:{NEGATION})(?: \w+)? \Z", re.IGNORECASE)
_HEDGE = re.compile(rf"{NEGATION}|\b(?:if|unless|whether|suppose|when|next|later|example|previous)\b", re.IGNORECASE)
_NOT_A_CHOICE = re.compile(rf"{NEGATION}|\b(?:options|legal|available|worst|keep\w*|hand|opponent\w*)\b", re.I)
_INTRODUCES = re.compile(r"\b(?:answer|move|choice|choose|pick|play|buy|go with|best|decision|actually|is|so)\b", re.I)
_WITHDRAWN = re.compile(r"\b(?:no,? wait|(?:wait|actually),? no[,.!]|scratch that|changed? my mind)", re.IGNORECASE)
_NOTHING = re.compile(r"none|nothing|no cards?|\[ *\]", re.IGNORECASE)

Stated = str | list[str]


@dataclass(frozen=True, slots=True)
class _Line:
    text: str
    item: str | None
    """Its text without the bullet or number, if it is in a list."""
    number: int | None


def stated(prose: str, labels: Labels, *, after_json: bool) -> Stated | None:
    """The last answer that this prose states, legal or not. After a JSON answer, remarks and lists state none."""
    lines = _lines(prose)
    if not lines:
        return None
    marked = _marked(lines, labels)
    if marked is not None or after_json:
        at, value = marked or (-1, None)
        if at < len(lines) - 1 and _is_bare(lines[-1], labels) and _stands_last(lines, labels):
            return lines[-1].text
        return None if withdrawn("\n".join(line.text for line in lines[at + 1 :])) else value
    if isinstance(labels.field, SeveralOf):
        return _unmarked_several(lines, labels)
    if _is_option(lines[-1], labels) and _stands_last(lines, labels):
        return lines[-1].text
    return lines[0].text if _stands_first(lines, labels) else None


def withdrawn(remarks: str) -> bool:
    """Whether the words after an answer plainly take it back."""
    return bool(_WITHDRAWN.search(remarks))


def items(written: str, labels: Labels) -> list[str]:
    """The choices in one string given for a list."""
    text = plain(written)
    if (labels.whole(written) and "," not in written) or written in labels.field.options:
        return [written]
    if _NOTHING.fullmatch(text or written.strip()) or not written.strip():
        return []
    if re.fullmatch(r"[\d\s]+", text):
        return text.split()
    if (lines := _lines(written)) and all(line.item is not None for line in lines):
        return _list_items(lines)
    parts = [part.strip().removeprefix("and ") for part in _COMMA.split(text, _MAX_ITEMS) if part.strip()]
    return [item for part in parts for item in ([part] if labels.whole(part) else part.split(" and "))] or [written]


def _lines(prose: str) -> list[_Line]:
    texts = [text for line in prose.splitlines() if (text := line.strip()) and not re.fullmatch(r"```\w*|-{3,}", text)]
    found = ((text, _ITEM.fullmatch(text)) for text in texts[-MAX_LINES:])
    return [_Line(text, item and item[2], int(item[1]) if item and item[1] else None) for text, item in found]


def _marked(lines: list[_Line], labels: Labels) -> tuple[int, Stated] | None:
    """The last answer announced as one, and the line on which it ends."""
    noun = rf"(?:answer|move|choice|decision|action|{re.escape(labels.field.name)})"
    marker = re.compile(
        rf"""(?P<firm>(?:^[#> -]{{0,6}}|(?<=[.!?]\ ))(?:my\ )?answer\ ?[:=]|\bfinal\ {noun}(?:\ is\b:?|\ ?[:=])
                |<answer>|(?=\\boxed\{{))
            |(?:^[#> -]{{0,6}}|(?<=[.!?]\ ))(?:my\ |chosen\ )?{noun}\ ?[:=]
            |\b(?:my|the|your)\ (?:legal\ |chosen\ )?{noun}\ is\b:?
            |\bI(?:\ will|'ll)?\ (?:choose|pick|select|go\ with)\b:?""",
        re.IGNORECASE | re.VERBOSE,
    )
    texts = [line.text.replace("*", "").replace("__", "") for line in lines]
    markers = [(index, found) for index, text in enumerate(texts) for found in marker.finditer(text)]
    for index, found in reversed(markers[-_MAX_MARKERS:]):
        before = re.split(r"[.!?] ", texts[index][max(0, found.start() - 200) : found.start()])[-1]
        written = texts[index][found.end() :].partition("</answer>")[0].strip()
        if written.startswith("\\boxed{") and (box := re.match(r"\\boxed\{(?:[^{}]|\{[^{}]*+\})*+\}", written)):
            written = box[0]
        value = written.removesuffix(" instead.") or _below(lines[index + 1 :], labels)
        end = index if written else index + (1 if isinstance(value, str) else len(value))
        if found["firm"] is not None:
            return end, f"{before}{written}" if _NEGATED.search(before) else value
        if not _HEDGE.search(before) and _is_attempt(value, labels):
            return end, value
    return None


def _below(lines: list[_Line], labels: Labels) -> Stated:
    """What stands under a heading such as `Answer:`."""
    if not lines:
        return "..."
    listed, block = next(groupby(lines, lambda line: line.item is not None))
    if listed:
        return _list_items(list(block))
    bare = [line.text for line in takewhile(lambda line: _is_bare(line, labels), block)]
    return bare if len(bare) > 1 else lines[0].text


def _is_attempt(value: Stated, labels: Labels) -> bool:
    if isinstance(value, str) and isinstance(labels.field, SeveralOf):
        value = items(value, labels)
    first = [value] if isinstance(value, str) else value[:1]
    return all(labels.names_one(text) or labels.resembles_one(text) for text in first)


def _list_items(block: list[_Line]) -> list[str]:
    """Numbers that count 1, 2, 3 are the list's own. Any others are option numbers, and must agree with the labels."""
    counts = len(block) > 1 and [line.number for line in block] == list(range(1, len(block) + 1))
    return [(line.item or "") if counts or line.number is None else line.text for line in block]


def _is_option(line: _Line, labels: Labels) -> bool:
    return labels.names_one(line.text if line.item is None else line.item) or labels.resembles_one(line.text)


def _is_bare(line: _Line, labels: Labels) -> bool:
    """An option, legal or not, and nothing else."""
    if line.item is not None:
        return line.number is not None and bool(labels.whole(plain(line.item)))
    text = plain(line.text)
    if labels.whole(text) or re.fullmatch(r"\d[\d, ]*", text):
        return True
    return bool(re.fullmatch(r"[\w *-]+", line.text)) and line.text.count(" ") < 3 and labels.resembles_one(text)


def _stands_last(lines: list[_Line], labels: Labels) -> bool:
    """Whether the last line stands by itself, and is neither the end of a list nor under some other heading."""
    last = lines[-1]
    if len(lines) == 1:
        return True
    above = lines[-2]
    heading = re.split(r"[.!?] ", above.text[-MAX_LABEL_LENGTH:])[-1].rstrip("*")
    if heading.endswith(":") and (_NOT_A_CHOICE.search(heading) or not _INTRODUCES.search(heading)):
        return False
    if above.item is not None:
        return last.item is None and not re.fullmatch(rf"{(above.number or -2) + 1}\.?", last.text)
    return not _is_option(above, labels) and (last.item is None or not _is_option(lines[0], labels))


def _stands_first(lines: list[_Line], labels: Labels) -> bool:
    """Whether the first line is an answer and the rest only its explanation."""
    first, *rest = lines
    if not labels.names_one(first.text) or (first.item is not None and any(line.item is not None for line in rest)):
        return False
    remarks = " ".join(line.text for line in rest)
    if RETRACTION.search(remarks) or any(_is_option(line, labels) for line in rest):
        return False
    return labels.names_one(f"{labels.read(first.text)}\n{remarks}")


def _unmarked_several(lines: list[_Line], labels: Labels) -> Stated | None:
    lists: list[list[str]] = []
    heading = ""
    for listed, group in groupby(lines, lambda line: line.item is not None):
        block = list(group)
        if not listed:
            heading = block[-1].text[-MAX_LABEL_LENGTH:]
            if lists and any(RETRACTION.search(line.text) for line in block):
                lists.clear()
        elif not (heading.endswith(":") and _NOT_A_CHOICE.search(heading)) and _is_choice(block, labels):
            lists.append(_list_items(block))
    if lists:
        return lists[0] if len(lists) == 1 else None
    last = lines[-1]
    alone = len(lines) == 1 or not (_NOT_A_CHOICE.search(lines[-2].text) or _is_option(lines[-2], labels))
    return last.text if last.item is None and alone and _is_attempt(last.text, labels) else None


def _is_choice(block: list[_Line], labels: Labels) -> bool:
    """Neither remarks nor the form's own options read back."""
    written = [line.item or "" for line in block]
    options = labels.field.options
    if 1 < len(written) == len(options) and all(o in labels.whole(w) for o, w in zip(options, written, strict=True)):
        return False
    return all(len(item.split()) <= 3 for item in written) or any(map(labels.names_one, written))
