"""Finds the one option that a value names, and the options that a remark points at."""

import functools
import re
import unicodedata
from collections import defaultdict
from collections.abc import Set
from itertools import islice

from games import IllegalMove, OneOf, SeveralOf
from games._common.errors import brief
from games.form_text import is_numbered, option_label

MAX_LABEL_LENGTH = 400
_MAX_BREAKS = 12

NEGATION = r"\b(?:not|never|cannot|avoid\w*|reject\w*|than|instead of|except|keep\w*)\b|n['\u2019]t\b"
RETRACTION = (
    r"\b(?:no,? wait|(?:wait|sorry|oops|hold on)(?=[,.!:])|actually|second thoughts?|my (?:mind|mistake|bad)|correction"
    r"|i meant?|(?:scratch|ignore|disregard) (?:that|the above)|take (?:that|it) back|or rather"
    r"|th(?:is|at)(?: is| was|.s) (?:a mistake|wrong))\b"
)

_WORD = re.compile(r"(?<!\S)[+-]\d+|\d+|[^\W\d_]+")
_DECORATION = re.compile(r"\*+|`+|\\(?:boxed|text|textbf|mathbf|mathrm)(?=\{)|\\(?=[()\[\]])|</?(?:b|code)>")
_PAIRS = {"$$", "__", '""', "''", "()", "[]", "{}", "<>", "\u201c\u201d", "\u2018\u2019"}
_STRUCK_OR_ASKED = re.compile("[?~\u274c\u2717]")
_NUMBERED = re.compile(
    r"(?:(?:option|move|choice|number|no\.) ?)?#?(-?[0-9]{1,9})(?:\.0+)?(?!\w|\.\d)(.*)", re.I | re.S
)
_BREAK = re.compile(r"[,;:.!]\s+|\s*\n\s*|\s+-+\s+|\s*[\u2013\u2014(]\s*|\s+(?=(?:because|since|to)\s)", re.I)
_DOUBT = re.compile(rf"\A(?:no|not|or|and|then|but|if|maybe|too)\b|{RETRACTION}", re.I)
_ALTERNATIVE = re.compile(r"(?:or|and|then)\b", re.I)
_FILLERS = frozenset({"a", "an", "the", "my"})
_OPPOSITES = frozenset(
    {"no", "not", "t", "never", "nothing", "none", "without", "skip", "stop", "done", "end", "decline", "refuse"}
)
_NAME = re.compile(r"(?<= )[A-Z]\w+(?: [A-Z]\w+)*")
SET_ASIDE = re.compile(rf"(?:{NEGATION}|\bover\b)[\s:]+(?:\w+ )?(?:an? |the )?\w+(?-i:(?: [A-Z]\w+)*)", re.I)
# A number may be an option's unless it plainly counts something: it has a sign, a unit or a measure, or numbers a list.
_NUMBER = re.compile(
    r"""(?:option|choice|move|number|\#)\ ?(?P<named>[0-9]{1,4})\b
    |[$+]\d+ | \b\d++(?:[.,/:-]\d+|%) | ^[#\ ]*+\d++[.)]\ (?=\S)
    |\b(?:round|turn|costs?|worth|ha(?:ve|s)|gives?|adds?|left|confidence)[\s:]++\d++
    |\b\d++\ (?!instead|would|should|because|since|then|after|\w+\ better)(?=[a-z]{4}|of\b|buy|(?-i:[A-Z]{2}))
    |(?<![a-z0-9])(?P<bare>[0-9]{1,4})(?![a-z0-9])""",
    re.I | re.M | re.X,
)

Words = tuple[str, ...]


class Ambiguous(IllegalMove):
    """The text points at more than one option."""


def plain(text: str) -> str:
    """Without Markdown, LaTeX, enclosing quotes or brackets and a final full stop."""
    text = _DECORATION.sub("", text).strip()
    for _ in range(6):
        text = text.rstrip(".! \n")
        if len(text) < 2 or text[0] + text[-1] not in _PAIRS or text[-1] in text[1:-1].strip(text[0] + text[-1]):
            break
        text = text[1:-1].strip()
    return text


class Labels:
    """One field's options, indexed by their spellings."""

    def __init__(self, field: OneOf | SeveralOf) -> None:
        self.field = field

    # Most replies give a plain number or label, and need neither of these.
    @functools.cached_property
    def _words(self) -> dict[str, Words]:
        return {label: self._split(label) for label in self.field.options}

    @functools.cached_property
    def _spellings(self) -> dict[str, set[str]]:
        spellings: dict[str, set[str]] = defaultdict(set)
        for label, words in self._words.items():
            spellings[_joined(words)].add(label)
        notes = (self.field.notes or {}).items()
        return {_joined(self._split(f"{one} {note}")): {one} for one, note in notes if one in self._words} | spellings

    def read(self, written: str) -> str:
        """The label, or `IllegalMove` with the reason."""
        if written in self.field.options:
            return written
        text = plain(written[:MAX_LABEL_LENGTH])
        numbered = _NUMBERED.fullmatch(text)
        if numbered and not numbered[2] and (text[0] in "-0123456789" or not self.whole(text)):
            return option_label(self.field, int(numbered[1]))
        found = self._named(text) or self._explained(text)
        if len(found) > 1:
            could_be = " or ".join(map(repr, sorted(found)[:4]))
            raise Ambiguous(f"{brief(written)} could mean {could_be} for {self.field.name!r}.")
        if found:
            return found.pop()
        # Where several are chosen, "2 Copper" may be two of them.
        counted = numbered and isinstance(self.field, SeveralOf) and re.match(r" +\w", numbered[2])
        if numbered and is_numbered(self.field) and not counted:
            return self._numbered(int(numbered[1]), numbered[2])
        raise self.field.refusal(written)

    def whole(self, text: str) -> set[str]:
        """The labels that this text spells in full, perhaps with their notes."""
        if text in self._words:
            return {text}
        if len(text) > MAX_LABEL_LENGTH or _STRUCK_OR_ASKED.search(text) or not (words := self._split(text)):
            return set()
        if found := self._spellings.get(_joined(words)):
            return set(found)
        meant = self.field.respell(text) if self.field.respell else None
        return {meant} if meant else set()

    def is_bare(self, written: str) -> bool:
        """Whether this is an option's number or name, or both, and nothing else."""
        numbered = _NUMBERED.fullmatch(text := plain(written[:MAX_LABEL_LENGTH]))
        rest = plain(numbered[2].lstrip(" .:)-")) if numbered else text
        return bool(self._named(text) or (numbered and (not rest or self._named(rest))))

    def attempted(self, written: str) -> bool:
        """Whether this is an attempt at an option, legal or not, as opposed to a remark."""
        head = plain(_BREAK.split(text := plain(written[:MAX_LABEL_LENGTH]), 1)[0])
        if self.is_bare(text) or self.is_bare(head) or re.fullmatch(r"\D{0,8}?\d+ (?:or|and) \d+", head):
            return True
        words = self._split(head)
        return any(words[:1] == own[:1] and len(words) <= len(own) + 1 for own in self._words.values() if len(own) > 1)

    def mentioned(self, remark: str, beside: Set[str] = frozenset()) -> set[str]:
        """The options that a remark numbers or names, unless to set them aside, `beside` those given."""
        remark = SET_ASIDE.sub(",", _DECORATION.sub("", remark))
        numbers = {number["named"] or number["bare"] for number in _NUMBER.finditer(remark)}
        numbered = is_numbered(self.field)
        found = {label for n, label in enumerate(self.field.options, 1) if (str(n) if numbered else label) in numbers}
        said, own = self._spaced(remark), "|".join(map(self._spaced, beside))
        for label in self._words:
            # A label such as `No` is also an everyday word, unless it has its capital.
            if not label.isdigit() and (label in remark or label.lower() not in _OPPOSITES):
                names = map(self._spaced, [label, *([] if self.field.notation else _NAME.findall(label))])
                found |= {label for name in names if name in said and name not in own}
        return found - beside

    def _spaced(self, text: str) -> str:
        return f" {' '.join(self._split(text))} "

    def _split(self, text: str) -> Words:
        words = _WORD.findall(unicodedata.normalize("NFKC", text).casefold())
        fillers = {"to"} if self.field.notation else _FILLERS
        return (*words[:1], *(word for word in words[1:-1] if word not in fillers), *words[1:][-1:])

    def _named(self, text: str) -> set[str]:
        """Labels spelled in full; or else those that start or end so, unless the words left out turn their sense."""
        if (found := self.whole(text)) or self.field.notation or _STRUCK_OR_ASKED.search(text):
            return found
        size = len(words := self._split(text))
        left_out = {label: full[:-size] for label, full in self._words.items() if full[-size:] == words}
        if re.fullmatch(r"\$?[0-9]+[A-Za-z]", text):  # `$5M` for `Pay $5M`. A longer label only puts that in doubt.
            after_verb = any(len(rest) == 1 and rest[0] not in _OPPOSITES for rest in left_out.values())
            return set(left_out) if after_verb else set()
        if not any(len(word) > 2 and word.isalpha() and word not in _FILLERS for word in words):
            return set()
        left_out |= {label: full[size:] for label, full in self._words.items() if full[:size] == words}
        return {label for label, rest in left_out.items() if _OPPOSITES.isdisjoint(rest)}

    def _explained(self, text: str) -> set[str]:
        """The label that opens this text, with any other that the rest points at."""
        for gap in reversed(list(islice(_BREAK.finditer(text), _MAX_BREAKS))):
            head, tail = plain(text[: gap.start()]), text[gap.end() :]
            if len(found := self._named(head)) == 1 and self._split(head)[-1:] == self._words[min(found)][-1:]:
                meant = found | self.mentioned(tail, found)
                return meant if len(meant) > 1 or self._comments_on(min(found), tail) else set()
        return set()

    def _comments_on(self, label: str, tail: str) -> bool:
        """A few more words may make another move of a label: a destination, a target, a count."""
        own, words = self._words[label], self._split(tail)
        if _DOUBT.search(tail):
            return False
        if words[:1] in (("because",), ("since",)) or (len(words) < 3 and self.mentioned(tail) == {label}):
            return True
        if words and set(words) <= set(self._split((self.field.notes or {}).get(label, ""))):
            return True
        extended = any(len(other) > len(own) and other[: len(own)] == own for other in self._words.values())
        if self.field.notation and (re.match(r"(?:to )?[A-Z]{2}|to [A-Z]", tail) or "via" in words):
            return False
        return not extended and sum(len(word) > 1 and word.isalpha() for word in words) > 1 + (words[:1] == ("to",))

    def _numbered(self, number: int, more: str) -> str:
        """`3. Buy Silver` or `3, because ...`."""
        label, rest = option_label(self.field, number), plain(more.lstrip(" \n.,:)=-\u2013\u2014"))
        named = self._named(rest) or self._explained(rest)
        if not rest or named == {label} or label in self._named(rest):
            return label
        others = named or self.mentioned(rest, {label})
        if not others and _BREAK.match(more) and not self.attempted(rest) and self._comments_on(label, rest):
            return label
        if others and _ALTERNATIVE.match(rest):
            raise Ambiguous(f"You name more than one option for {self.field.name!r}. Give just one.")
        reason = f"Option {number} for {self.field.name!r} is {label!r}, not {brief(rest)}. Give just one."
        raise Ambiguous(reason) if others else IllegalMove(reason)


def _joined(words: Words) -> str:
    """One spelling whatever the spacing, except that 1 and 2 do not make 12."""
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(words))
