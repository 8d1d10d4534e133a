"""Tells a remark that explains an answer from one that may replace it."""

import re

from agent_manager.parsing.labels import RETRACTION, SET_ASIDE, Labels

BRIEF = 12
"""A remark of at most this many words has no room to weigh options, so any that it names may be a correction."""

# In any language, a change of mind tends to open on one word and a pause: "Sorry,", "Nein,", "Oops -".
_INTERJECTION = re.compile(
    r"\W*(?!(?:\w+ly|overall|here|first|next|then|now)\b)"
    r"(?:[^\W\d]{1,20}(?:[,.!\u2026]+ | -+ | ?[\u2013\u2014])|[^\W\d]{1,3}[\uff0c\uff01\u3001])(?=\W*\w)",
    re.I,
)
_TAKEN_BACK = re.compile(rf"\A\W*but\b|(?:^|[.!?,] )\W{{0,3}}(?:\w+ ){{0,2}}(?:{RETRACTION})", re.I | re.M)
_EXPLAINS = re.compile(
    r"\s*(?:#+ |.{1,40}:\n|this |\W*(?:\w+ )?(?:explanation|reason\w*|rationale|why|analysis) ?[:\n])", re.I
)
_SENTENCE = re.compile(r"(?<=[^\d\s][.!?;]) +|(?<=\d[.!?;]) +(?=[A-Z])|[\n\u3002\uff01]")
_LIST_ITEM = re.compile(r"^(?:[-*+\u2022]|\d+[.)]) .*", re.M)
_NOT_NOW = re.compile(r"\b(?:next|later|future|afterwards?|after th(?:is|at)|once(?! more| again)|if)\b", re.I)
_VERDICT = re.compile(
    r"""(?:^|[,:\uff0c]\ ?)(?!\ ?(?:and|or)\ )(?:[^\s,]+\ ){0,3}[^\s,]+$  # A last clause of a few words: "Silver then."
    |\b(?:so|hence|thus|therefore|I'll|I\ will|should|switch\w*|chang\w+|make\ (?:it|that))\b,?  # What follows these
        (?:\ [^\s,]+){1,5}(?:(?<=\d)\ \w+)?
    |(?:\bmy\ (?:\w+\ )?(?:choice|answer|move|pick)\ is|^go\ with)(?:\ [^\s,]+){1,2}  # A choice in so many words
    |(?:\b[^\s,]+\ ){1,4}  # What comes before these
        (?:instead\b(?!\ of)|(?:is|be)\ (?:the\ )?(?:better|best|stronger|smarter|right|correct)\b(?!.*\ but\ ))""",
    re.I | re.X,
)


def takes_back(remarks: str, choices: list[Labels], chosen: set[str]) -> bool:
    """Whether the `remarks` after an answer withdraw it, whether or not they name another."""
    opening = _INTERJECTION.match(remarks)
    on_the_answer = opening and any(labels.mentioned(opening[0]) & chosen for labels in choices)
    return bool((opening and not on_the_answer) or _TAKEN_BACK.search(remarks))


def rivals(remarks: str, labels: Labels, chosen: set[str], *, explaining: bool) -> set[str]:
    """The options beside those `chosen` that `remarks` may mean to play.

    What is plainly `explaining`, has a heading or opens on the answer counts only by its verdicts. Any other remark
    counts whole if it is brief, and else by its verdicts and by a last sentence that has left the answer behind.
    """
    opening = re.split(r"[,.\n]", remarks.strip(), maxsplit=1)[0]
    explaining = explaining or bool(_EXPLAINS.match(remarks) or labels.mentioned(opening) & chosen)
    if not explaining and len(remarks.split()) <= BRIEF:
        return labels.mentioned(remarks, beside=chosen)
    prose = SET_ASIDE.sub("", _LIST_ITEM.sub("", re.sub(r"\n(?=\d+$)", " ", remarks, flags=re.M)))
    sentences = [one.strip()[-400:] for one in _SENTENCE.split(prose.strip())]
    found = [verdict for one in sentences if not _NOT_NOW.search(one) for verdict in _VERDICT.findall(one)]
    last = sentences[-1]
    if not (explaining or _NOT_NOW.search(last) or " would " in last or labels.mentioned(last) & chosen):
        found.append(re.sub(r"(?<!ption )\b\d+\b", "#", last))  # In running prose a number counts something.
    return labels.mentioned("\n".join(found), beside=chosen)
