"""Kills, links, merged folders, partial usage and a cap, all at once: the books are held against the server's tally."""

import csv
import random
import shutil
import sys
from collections import Counter

import pytest

from utils.loopback import BAD_KEY, HANG, Loopback, Say, play
from utils.loopback.wire import tokens

PRICE, MAX_TOKENS, MATCHES, CALLS_PER_MATCH, AT_ONCE = (1, 400), 100, 30, 5, 3
WORST_CALL = (3000 * PRICE[0] + MAX_TOKENS * PRICE[1]) / 1e6
COMMAND = f"play tricks --players m bot --set cards=6 --matches {MATCHES} --concurrency {AT_ONCE} --workers 1"
PARTIAL = [None, {"prompt_tokens": 200}, {"completion_tokens": 5}]


class Provider:
    """It bills every reply, hides the usage of some, and can hold replies back so that a kill finds them in flight."""

    def __init__(self, rng):
        self.rng, self.hidden, self.hidden_usd, self.held = rng, 0, 0.0, 0
        self.replies_left, self.then = None, None

    def __call__(self, request):
        made = self.rng.randint(10, MAX_TOKENS)
        usd = (tokens(request.prompt) * PRICE[0] + made * PRICE[1]) / 1e6
        if self.replies_left == 0:
            self.held += self.then == HANG
            self.hidden_usd += usd * (self.then == HANG)
            return self.then
        self.replies_left = self.replies_left and self.replies_left - 1
        hide = self.rng.random() < 0.15
        self.hidden += hide
        return Say(play(request), output_tokens=made, extra={"usage": self.rng.choice(PARTIAL)} if hide else {})


@pytest.mark.skipif(sys.platform == "win32", reason="makes symbolic links")
@pytest.mark.parametrize("seed", range(3))
def test_the_books_hold_against_the_server_s_tally(octathlon, seed):
    rng, provider = random.Random(seed), Provider(random.Random(seed))
    output, disk = octathlon.folder / "output", octathlon.folder / "disk"
    merged_calls = 0

    def billed():
        return server.billed.dollars(*PRICE) + provider.hidden_usd

    def kill():
        provider.replies_left, provider.then, held = rng.randint(1, 5), HANG, provider.held
        with octathlon.start(f"{COMMAND} --budget-usd {billed() + 3}") as run:
            octathlon.wait_for(lambda: provider.held > held, run)
            run.kill()

    def link():
        shutil.move(output / "m", disk)
        (output / "m").symlink_to(disk)
        (disk / "round").symlink_to(output)

    def sync_copies():
        for path in sorted((output / "m").glob("*/*/*/tricks-*")):
            if path.suffix != ".log" and "round" not in path.parts and rng.random() < 0.7:
                shutil.copy(path, path.with_stem(f"{path.stem} ({rng.randrange(10**6)})"))

    def merge():
        nonlocal merged_calls
        provider.replies_left, provider.then = rng.randint(4, 20), BAD_KEY
        merged_calls += provider.replies_left
        octathlon(f"{COMMAND} --output laptop", status=1)
        shutil.move(octathlon.folder / "laptop", output / f"laptop-{merged_calls}")

    def capped_run(cap):
        """Returns the rows, having checked the cap and the books."""
        provider.replies_left, before = None, billed()
        octathlon(f"{COMMAND} --budget-usd {cap}", status=None)
        assert billed() <= max(cap, before)
        files = {path.resolve() for root in (output, disk) for path in root.rglob("results.csv")}
        rows = [row for path in files for row in csv.DictReader(path.read_text().splitlines())]
        assert set(Counter(row["match_id"] for row in rows).values()) == {2}
        booked = sum(float(row["cost_usd"] or 0) + float(row["lost_usd"]) for row in rows)
        unknown_calls = provider.hidden + AT_ONCE * events.count(kill)
        assert billed() - 1e-6 <= booked <= billed() + unknown_calls * WORST_CALL
        return rows

    with Loopback(provider) as server:
        octathlon.model("m", server, price=dict(zip(("input", "output"), PRICE, strict=True)), max_tokens=MAX_TOKENS)
        events = [kill, link, sync_copies, sync_copies, merge, merge]
        rng.shuffle(events)
        capped_run(0.15)
        saved = {}
        for event in events:
            event()
            capped_run(round(billed() + rng.uniform(0.05, 0.3), 3))
            now = {path.name: path.read_bytes() for path in output.glob("m/tricks/*/*/*.json")}
            assert saved.items() <= now.items()
            saved = now
        rows = capped_run(100)
    assert Counter(row["status"] for row in rows) == {"complete": 2 * MATCHES}
    assert provider.hidden > 0
    assert server.billed.calls <= MATCHES * CALLS_PER_MATCH + merged_calls + AT_ONCE
    octathlon("verify")
