"""All the seats that a run serves, and which of them a match gets."""

import contextlib
from collections import Counter
from collections.abc import Iterator, Sequence

from games import InputError
from games.game import AnyGame
from octathlon.match.messages import Halted
from octathlon.match.seats import ProgramDrivers
from octathlon.serving.seat import ServedSeat
from octathlon.tasks.players import PlayerSpec
from octathlon.tasks.task import Task

MAX_SEATS = 256


class Seating:
    """For each match that may be in play, a program has as many seats as it ever holds in one match."""

    def __init__(self, tasks: Sequence[Task], concurrency: int, timeout: float) -> None:
        most: Counter[str] = Counter()
        for task in tasks:
            for lineup in task.lineups:
                sitting_out = [who for who in task.players if task.filler and who not in lineup]  # On this seed only.
                most |= Counter(who.program for who in (*lineup, *sitting_out) if who.program)
        if not most:
            raise InputError("serve needs a player for an outside program. Name one, as in: --players mcp:my-agent bot")
        if most.total() * concurrency > MAX_SEATS:
            raise InputError(f"one run serves at most {MAX_SEATS} seats. Lower --concurrency, or name fewer programs.")
        self.concurrency = concurrency
        self._tables = [
            {
                program: [ServedSeat(f"{program}.{table * count + n + 1}", timeout) for n in range(count)]
                for program, count in most.items()
            }
            for table in range(concurrency)
        ]
        self._in_use: set[int] = set()
        self.seats = [seat for program in most for table in self._tables for seat in table[program]]

    @contextlib.contextmanager
    def seated(self, game: AnyGame, players: Sequence[PlayerSpec]) -> Iterator[ProgramDrivers]:
        programs = sorted({who.program for who in players if who.program})
        self._require_present(programs)
        table = min(set(range(self.concurrency)) - self._in_use)
        self._in_use.add(table)
        with contextlib.ExitStack() as taken:
            taken.callback(self._in_use.remove, table)
            drivers = {}
            for program in programs:
                held = [index for index, who in enumerate(players) if who.program == program]
                # In order, a token's number would tell where its team-mates sit. A resumed match shuffles alike.
                game.stream(f"tokens of {program}").shuffle(held)
                for index, seat in zip(held, self._tables[table][program], strict=False):
                    drivers[index] = taken.enter_context(seat.taken(game, index, players[index]))
            yield drivers

    def close(self) -> None:
        for seat in self.seats:
            seat.close()

    def _require_present(self, programs: Sequence[str]) -> None:
        """A program that fell silent starts no more matches: each would wait again, or let it skip a lost one."""
        for seat in (seat for table in self._tables for program in programs for seat in table[program]):
            if halt := seat.timed_out:
                raise Halted(halt.cause, halt.message)
