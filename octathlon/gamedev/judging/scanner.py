"""Searches or parses a page in a process of its own, since either can take for ever.

It is run as a script, with a JSON job on standard input, and uses the standard library alone.
"""

import json
import re
import signal
import sys
from html.parser import HTMLParser

_EXCUSE_REACH = 200
_ANYWHERE_AHEAD = re.compile(r"\(\?=\[\\s\\S\]\*(?!\+)")
_TOKEN = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|.", re.DOTALL)


def only_lookaheads(pattern: str) -> bool:
    """Whether it is a chain of `(?=[\\s\\S]*X)`. If that matches anywhere, it matches at the start.

    Searching for one that misses takes quadratic time, and packs are full of them.
    """
    if re.search(r"\\[1-9]|\(\?P=|\(\?\(|\(\?#", pattern):
        return False
    depth = 0
    flags = re.match(r"\(\?[aimsu]+\)", pattern)
    for token in _TOKEN.finditer(pattern, flags.end() if flags else 0):
        if depth == 0 and not _ANYWHERE_AHEAD.match(pattern, token.start()):
            return False
        if depth == 1 and token[0] == "|":
            return False
        depth += {"(": 1, ")": -1}.get(token[0], 0)
    return True


def hits(kind: str, pattern: str, text: str, excuses: list[str]) -> int:
    if kind == "regex_proximity":
        return sum(1 for _ in re.finditer(pattern, text, re.DOTALL))
    if kind == "regex_none" and excuses:
        spans = (found.span() for found in re.finditer(pattern, text))
        around = (text[max(0, start - _EXCUSE_REACH) : end + _EXCUSE_REACH] for start, end in spans)
        return int(any(not any(excuse in near for excuse in excuses) for near in around))
    return int(bool((re.match if only_lookaheads(pattern) else re.search)(pattern, text)))


class Outline(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.tags: set[str] = set()
        self.scripts: list[dict[str, str]] = []
        self._open: dict[str, str] | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.tags.add(tag)
        if tag == "script":
            given = dict(attrs)
            self._open = {"src": given.get("src") or "", "type": (given.get("type") or "").strip().lower(), "text": ""}

    def handle_data(self, data: str) -> None:
        if self._open:
            self._open["text"] += data

    def handle_endtag(self, tag: str) -> None:
        if tag == "script" and self._open:
            self.scripts.append(self._open)
            self._open = None


def main() -> None:
    job = json.load(sys.stdin)
    if sys.platform != "win32":
        # CPU time, so that a busy machine gives the same verdict. The signal ends the process.
        signal.setitimer(signal.ITIMER_VIRTUAL, job["seconds"])
    if "patterns" in job:
        json.dump([hits(job["type"], pattern, job["text"], job["excuses"]) for pattern in job["patterns"]], sys.stdout)
    else:
        outline = Outline()
        outline.feed(job["text"])
        json.dump({"tags": sorted(outline.tags), "scripts": outline.scripts}, sys.stdout)


if __name__ == "__main__":
    main()
