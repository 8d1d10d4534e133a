"""Finds the answers that a reply states, and tells from where each one stands how firmly it is meant."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from agent_manager.parsing.labels import NEGATION, RETRACTION, Labels, plain
from agent_manager.parsing.reasoning import BOX, JsonObject
from games import SeveralOf

MAX_LINES = 500
"""Answers outside JSON are looked for this far back from the end."""
_MAX_ITEMS = 1_000

_OBJECT = "\ufffc"  # Holds the place of a JSON object in the text.
_ITEM = re.compile(r"(?:[-*+\u2022]|(\d{1,4})[.)])\s+(.*)")
_MARKUP = re.compile(rf"```\w*|\*\*|__|^-{{3,}}$|`(?={_OBJECT})|(?<={_OBJECT})`", re.M)
_BOXED = re.compile(
    rf"\$*\\boxed\{{((?:[^{{}}]|\{{[^{{}}]*+\}}){{1,400}}+)\}}\$*|(?:{BOX})(.{{1,400}}?)(?:{BOX})", re.S
)
_SENTENCE_END = re.compile(r"(?<=[.!?]) +|(?<=[\u3002\uff01])")
_HEDGE = re.compile(rf"{NEGATION}|\b(?:if|would|could|opponent)", re.I)
_ANNOUNCEMENT = r"""(?:(?:^|(?<=[.!?]\ ))[\#>\ -]*+|\b(?=my\ |the\ |your\ |final\ |I\b))
    (?:(?:(?:my|the|your)\ )?(?:(?:final|best|chosen|legal|correct|corrected|revised)\ )?
        (?:answer|move|choice|decision|action|response|json|{name})(?:\ is\b:?|\ ?[:=]|$)
    |I(?:\ will|'ll)?\ (?:choose|pick|select|go\ with)\b:?)\ *"""
_CONNECTIVE = re.compile(
    rf"(?:\W|\b(?:so|thus|therefore|then|no|on|reflection|here|is|s|better)\b|{RETRACTION})*+", re.I
)

Standing = Literal["alone", "in a sentence", "quoted", "opens a line"]


@dataclass(frozen=True, slots=True)
class Statement:
    value: JsonObject | str
    standing: Standing
    end: int
    """Where the remarks after it begin."""


class Layout:
    """A reply without its reasoning, as `text` in which each box and each attempt in JSON is one character."""

    def __init__(self, said: Sequence[str | JsonObject], labels: Labels | None) -> None:
        """`labels` are those of the form's lone choice. Any other form is answered only in JSON."""
        self._labels = labels
        self._held: list[JsonObject | str] = []
        objects = (part for part in said if isinstance(part, JsonObject))
        text = "".join(part.replace(_OBJECT, "") if isinstance(part, str) else _OBJECT for part in said)

        def hold(found: re.Match[str]) -> str:
            inside = (found[1] or found[2] or _OBJECT).strip()
            self._held += [next(objects) for _ in range(inside.count(_OBJECT))] or [inside] * bool(labels)
            return inside if _OBJECT in inside or not labels else _OBJECT

        text = re.sub(f"{_BOXED.pattern}|{_OBJECT}", hold, text, flags=re.S)
        lines = [line.strip() for line in _MARKUP.sub("", re.sub(BOX, "", text)).splitlines() if line.strip()]
        self._blocks = lines[:-MAX_LINES]
        self._prose_from = len(self._blocks)
        for kind, run in groupby(lines[-MAX_LINES:], self._kind):
            together = "\n".join(run)
            self._blocks += [together] if kind else together.split("\n")
        self.text = "\n".join(self._blocks)
        name = re.escape(labels.field.name if labels else "orders")
        name += "|plan" if labels and isinstance(labels.field, SeveralOf) else ""
        self._announcement = re.compile(_ANNOUNCEMENT.format(name=name), re.I | re.X)

    def statements(self) -> list[Statement]:
        found: list[Statement] = []
        held, start, heading = iter(self._held), 0, ""
        for number, block in enumerate(self._blocks):
            for mark in re.finditer(_OBJECT, block):
                before, after = block[max(mark.start() - 400, 0) : mark.start()], block[mark.end() : mark.end() + 20]
                value = next(held)
                standing = self._standing(before, after, heading, first=not found and isinstance(value, JsonObject))
                if isinstance(value, str) and standing != "alone" and before.rstrip().endswith((":", "=")):
                    standing = "quoted"  # A figure with a name of its own, as in `Coins: \boxed{5}`.
                found.append(Statement(value, standing, start + mark.end()))
            if self._labels and _OBJECT not in block and number >= self._prose_from:
                found += self._in_prose(self._labels, block, start, heading)
            start += len(block) + 1
            short = block.count(" ") < 3 and block[-1].isalpha() and not self._kind(block)
            heading = block[-400:] if short or block.endswith((":", "\uff1a")) or re.match(r"#+ ", block) else ""
        return found

    def _kind(self, line: str) -> str:
        """Lines of one kind in a row are a list."""
        if _OBJECT in line or not self._labels:
            return ""
        return "item" if _ITEM.fullmatch(line) else "bare" if self._labels.is_bare(line) else ""

    def _announces(self, lead: str) -> bool:
        """Whether these words introduce the player's own answer, and nothing else."""
        last = [*self._announcement.finditer(lead)][-1:]
        if last and last[0].end() == len(lead):
            lead = lead[: last[0].start()]
            if "final" in last[0][0].lower():
                return not re.search(rf"(?:{NEGATION})(?: \w+)? \Z", lead, re.I)
        return bool(_CONNECTIVE.fullmatch(lead))

    def _standing(self, before: str, after: str, heading: str, *, first: bool) -> Standing:
        """Of an object or a box. The `first` object in a reply may come under any heading that is no hedge."""
        lead = _last_sentence(before) if before.strip() else _last_sentence(heading)
        if before.strip() and re.match(r" ?[,;]| +(?!because|since)[a-z]", after) and not self._announces(lead):
            return "quoted"
        if self._announces(lead) and not lead.rstrip(", ").endswith(_OBJECT):
            return "alone"
        if _HEDGE.search(lead.rpartition(",")[2] if lead.rstrip().endswith(":") and first else lead):
            return "quoted"
        return "alone" if first and (not before.strip() or lead.rstrip().endswith(":")) else "in a sentence"

    def _in_prose(self, labels: Labels, block: str, start: int, heading: str) -> Iterator[Statement]:
        several = isinstance(labels.field, SeveralOf)

        def attempted(value: str) -> bool:
            return all(map(labels.attempted, items(value, labels)[:1] if several else [value]))

        for mark in [*self._announcement.finditer(block)][-20:]:
            before, rest = block[max(mark.start() - 400, 0) : mark.start()], block[mark.end() :].partition("\n")[0]
            value = re.split(r"(?<=[.!]) +(?![a-z])| instead\.", rest, maxsplit=1)[0]
            value = rest if value[:-1].isdigit() and labels.attempted(rest[len(value) :]) else value
            if value and (attempted(value) or re.search("answer ?:|final", mark[0], re.I)):
                lead = _last_sentence(before)
                standing: Standing = "quoted" if _HEDGE.search(lead.rpartition(" so ")[2]) else "in a sentence"
                standing = "alone" if self._announces(lead + mark[0]) else standing
                yield Statement(value, standing, start + mark.end() + len(value))
        announced = bool(heading) and self._announces(_last_sentence(heading))
        if (heading and not announced) or not attempted(block) or _reads_back(block, labels):
            return
        chosen = items(block, labels) if several else [block]
        bare = all(labels.is_bare(one) or re.fullmatch(r"\w+ \w+\.?", one) for one in chosen)
        if announced or (bare and "\n" not in block):
            yield Statement(block, "alone", start + len(block))
        elif several or "\n" not in block:
            yield Statement(block, "in a sentence" if bare else "opens a line", start + len(block))


def _last_sentence(text: str) -> str:
    return _SENTENCE_END.split(text)[-1]


def _reads_back(block: str, labels: Labels) -> bool:
    """The form's own options, all of them and in order, are no choice."""
    written, options = items(block, labels), labels.field.options
    return 1 < len(written) == len(options) and all(o in labels.whole(w) for o, w in zip(options, written, strict=True))


def items(written: str, labels: Labels) -> list[str]:
    """The choices in one string given for a list."""
    text = plain(written)
    if (labels.whole(written) and "," not in written and "\n" not in written) or written in labels.field.options:
        return [written]
    if re.fullmatch(r"none|nothing|no cards?|\[ *\]|", text or written.strip(), re.I):
        return []
    if re.fullmatch(r"[\d\s]+", text):
        return text.split()
    lines = [line.strip() for line in written.splitlines() if line.strip()]
    if len(listed := [item for line in lines if (item := _ITEM.fullmatch(line))]) == len(lines):
        # Numbers that count 1, 2, 3 are the list's own. Any others are option numbers, and must agree with the labels.
        counts = len(listed) > 1 and [item[1] for item in listed] == [str(n + 1) for n in range(len(listed))]
        return [item[2] if counts or item[1] is None else item[0] for item in listed]
    parts = [
        part.strip().removeprefix("and ") for part in re.split(r"[,;\n]", text, maxsplit=_MAX_ITEMS) if part.strip()
    ]
    return [item for part in parts for item in ([part] if labels.whole(part) else part.split(" and "))] or [written]
