"""Finds the one option that a piece of text names. Where it could name two, it names none."""

import functools
import re
import unicodedata
from collections import defaultdict
from itertools import islice

from games import IllegalMove, OneOf, SeveralOf
from games._common.errors import brief
from games.form_text import is_numbered, option_label

MAX_LABEL_LENGTH = 400
_MAX_BREAKS = 12

NEGATION = r"\b(?:not|never|cannot|dont|avoid\w*|reject\w*|instead of|rather than|except)\b|n['\u2019]t\b"
RETRACTION = re.compile(r"\b(?:wait[,.!]|no wait|actually|second thoughts?|scratch that|correction|i mean)", re.I)

_WORD = re.compile(r"(?<!\S)[+-]\d+|\d+|[^\W\d_]+")
_DECORATION = re.compile(r"\*+|`+|\\(?:boxed|text|textbf|mathbf|mathrm)(?=\{)|\\(?=[()\[\]])|</?(?:b|code|answer)>")
_PAIRS = {"$$", "__", '""', "''", "()", "[]", "{}", "<>", "\u201c\u201d", "\u2018\u2019"}
_DASH_FOR_TO = re.compile(r"-(?= ?[A-Za-z])")
_AMOUNT = re.compile(r"\$?[0-9]+[A-Za-z]")
_STRUCK_OR_ASKED = re.compile("[?~\u274c\u2717]")
_PLAIN_NUMBER = re.compile("[0-9]{1,9}")
_NUMBERED = re.compile(
    r"(?:(?:option|move|choice|number|no\.) ?)?#?(-?[0-9]{1,9})(?:\.0+)?(?![\w]|\.\d)(.*)", re.I | re.S
)
_BREAK = re.compile(r"[,;:.!]\s+|\s*\n\s*|\s+-+\s+|\s*[\u2013\u2014(]\s*|\s+(?=(?:because|since|to)\s)", re.I)
_REASON = re.compile(r"(?:because|since)\b", re.I)
_SENTENCE = re.compile(r"(?:because|since|as|to|for|so|it|its|this|that|which|i|we|my|the|best)\b", re.I)
_DOUBT = re.compile(
    r"(?:no|nope|not|never|don.?t|do not|avoid|or|and|then|but|if|unless|maybe|bad|illegal|too|is|would)\b", re.I
)
_CONTRAST = re.compile(r"\b(?:but|so|or|however|rather|prefer)\b.*|\w+ (?:is better|instead\b(?! of))", re.I | re.S)
_ARTICLES = frozenset({"a", "an", "the"})
_OPPOSITES = frozenset(
    {"no", "not", "t", "never", "nothing", "none", "without", "skip", "stop", "done", "end", "decline", "refuse"}
)

Words = tuple[str, ...]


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

    # Most replies give a plain number or label, and need none of these.
    @functools.cached_property
    def _numbered(self) -> bool:
        return is_numbered(self.field)

    @functools.cached_property
    def _words(self) -> dict[str, Words]:
        return {label: self._split(label) for label in self.field.options}

    @functools.cached_property
    def _spellings(self) -> dict[str, set[str]]:
        spellings: dict[str, set[str]] = defaultdict(set)
        for label, words in self._words.items():
            spellings[_joined(words)].add(label)
        for label, note in (self.field.notes or {}).items():
            if label in self._words:
                spellings.setdefault(_joined(self._split(f"{label} {note}")), {label})
        if self.field.notation:
            for label in self._words:
                spellings.setdefault(_joined(self._split(_DASH_FOR_TO.sub(" to ", label))), {label})
        return spellings

    def read(self, written: str) -> str:
        """The label, or `IllegalMove` with the reason."""
        if written in self.field.options:
            return written
        if _PLAIN_NUMBER.fullmatch(written):
            return option_label(self.field, int(written))
        text = plain(written[:MAX_LABEL_LENGTH])
        numbered = _NUMBERED.fullmatch(text)
        if numbered and not numbered[2] and (text[0] in "-0123456789" or not self.whole(text)):
            return option_label(self.field, int(numbered[1]))
        found = self._named(text)
        if not found and numbered:
            found = self._numbered_and_more(int(numbered[1]), numbered[2])
        if len(found) == 1:
            return found.pop()
        if found:
            could_be = " or ".join(map(repr, sorted(found)[:4]))
            raise IllegalMove(f"{brief(written)} could mean {could_be} for {self.field.name!r}.")
        raise self.field.refusal(written)

    def names_one(self, written: str) -> bool:
        try:
            self.read(written)
        except IllegalMove:
            return False
        return True

    def whole(self, text: str) -> set[str]:
        """The labels that this text spells in full, perhaps with their notes."""
        if text in self._words:
            return {text}
        if len(text) > MAX_LABEL_LENGTH or _STRUCK_OR_ASKED.search(text) or not (words := self._split(text)):
            return set()
        return set(self._spellings.get(_joined(words), ()))

    def resembles_one(self, written: str) -> bool:
        """Whether this is an attempt at an option, legal or not, as opposed to a remark."""
        head = _BREAK.split(plain(written[:MAX_LABEL_LENGTH]), 1)[0]
        words = self._split(head)
        if not words:
            return False
        if self.whole(head) or (words[0].lstrip("-").isdigit() and (len(words) == 1 or words[1] in ("or", "and"))):
            return True
        return any(words[0] == label[0] and len(words) <= len(label) + 1 for label in self._words.values() if label)

    def _split(self, text: str) -> Words:
        words = _WORD.findall(unicodedata.normalize("NFKC", text).casefold())
        if self.field.notation:
            return tuple(words)
        return (*words[:1], *(word for word in words[1:-1] if word not in _ARTICLES), *words[1:][-1:])

    def _named(self, text: str) -> set[str]:
        return self.whole(text) or self._shortened(text, start_too=True) or self._amount(text) or self._explained(text)

    def _amount(self, text: str) -> set[str]:
        """`$5M` for `Pay $5M`. A longer label with that ending is never read from it, but does put it in doubt."""
        if self.field.notation or not _AMOUNT.fullmatch(text):
            return set()
        words = self._split(text)
        left_out = {label: full[: -len(words)] for label, full in self._words.items() if full[-len(words) :] == words}
        after_verb = any(len(rest) == 1 and rest[0] not in _OPPOSITES for rest in left_out.values())
        return set(left_out) if after_verb else set()

    def _shortened(self, text: str, *, start_too: bool) -> set[str]:
        """Labels that end, or start, with this text, unless the words left out turn its sense."""
        words = self._split(text)
        if self.field.notation or _STRUCK_OR_ASKED.search(text):
            return set()
        if not any(len(word) > 2 and word.isalpha() and word not in _ARTICLES for word in words):
            return set()
        size = len(words)
        left_out = {label: full[:-size] for label, full in self._words.items() if full[-size:] == words}
        if start_too:
            left_out |= {label: full[size:] for label, full in self._words.items() if full[:size] == words}
        return {label for label, rest in left_out.items() if _OPPOSITES.isdisjoint(rest)}

    def _explained(self, text: str) -> set[str]:
        """The label that opens this text, if the rest only comments on it."""
        for gap in reversed(list(islice(_BREAK.finditer(text), _MAX_BREAKS))):
            head, tail = plain(text[: gap.start()]), text[gap.end() :]
            if self._numbered and head.isdigit():
                continue
            if found := self.whole(head) or self._shortened(head, start_too=False):
                return found if all(self._comments_on(label, tail) for label in found) else set()
        return set()

    def _comments_on(self, label: str, tail: str) -> bool:
        if RETRACTION.search(tail) or _DOUBT.match(tail):
            return False
        if _REASON.match(tail):
            return True
        words, own = self._split(tail), self._words[label]
        if (number := _NUMBERED.fullmatch(tail.rstrip(")"))) and not number[2]:
            place = int(number[1])
            return self._numbered and place > 0 and label in self.field.options[place - 1 : place]
        if self.resembles_one(tail) or self._shortened(tail, start_too=False) or re.match(r"x ?\d|\d+ ?x\b", tail):
            return False
        if (contrast := _CONTRAST.search(tail)) and self._mentioned(self._split(contrast[0])) - {label}:
            return False
        # A few more words may make another move of it: a destination, a target, a coast.
        extended = any(len(other) > len(own) and other[: len(own)] == own for other in self._words.values())
        if extended or (self.field.notation and re.match(r"[A-Z]{2}|to [A-Z]", tail)):
            return False
        if self.field.notation or words[:1] == ("to",):
            return len(words) > 2 and "via" not in words and bool(re.search(r"\b[a-z]{4}", tail))
        return True

    def _mentioned(self, words: Words) -> set[str]:
        """The labels whose last word appears here, or all of whose words do in a notation."""
        text = f" {' '.join(words)} "
        start = 0 if self.field.notation else -1
        return {label for label, own in self._words.items() if f" {' '.join(own[start:])} " in text}

    def _numbered_and_more(self, number: int, more: str) -> set[str]:
        """`3. Buy Silver` or `3, because ...`."""
        rest = plain(more.lstrip(" \n.,:)=-\u2013\u2014"))
        counted = isinstance(self.field, SeveralOf) and re.match(r" +\w", more)  # "2 Copper" may be two of them.
        if not self._numbered or counted or (_NUMBERED.fullmatch(rest) and not self.whole(rest)):
            return set()
        label = option_label(self.field, number)
        named = self._named(rest)
        if label in named or not rest:
            return {label}
        if not named and _SENTENCE.match(rest) and self._comments_on(label, rest):
            mentioned = self._mentioned(self._split(rest))
            if _REASON.match(rest) or label in mentioned or not mentioned:
                return set() if re.search(NEGATION, rest, re.I) and not _REASON.match(rest) else {label}
        raise IllegalMove(f"Option {number} for {self.field.name!r} is {label!r}, not {brief(rest)}. Give just one.")


def _joined(words: Words) -> str:
    """One spelling whatever the spacing, except that 1 and 2 do not make 12."""
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(words))
