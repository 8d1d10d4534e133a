"""The simulator as an engine."""

from collections.abc import Callable, Mapping
from random import Random

from games.starcraft2.actions import Action
from games.starcraft2.bots.builds import BUILDS, possible_builds
from games.starcraft2.engine import Ledger
from games.starcraft2.figures import ITEMS, STRUCTURES, TICKS_PER_SECOND, UNITS, UPGRADES
from games.starcraft2.refusals import Refusal, refusal
from games.starcraft2.report import Report, Terrain, in_order, listed
from games.starcraft2.settings import StarCraftSettings
from games.starcraft2.sim import fights, guessing, marches, mining, production, reporting
from games.starcraft2.sim.computer import Computer, dealt_build
from games.starcraft2.sim.pieces import SITES, SIZE, Site
from games.starcraft2.sim.side import Side

CHORE_TICKS = 7
"""How often Probes are spread, shields restored and losses told."""
HOPELESS = 2.5
"""A side whose base is attacked gives up if the enemy is worth so many times as much."""


class Simulator:
    def __init__(self, settings: StarCraftSettings, seed: int, stream: Callable[[str], Random]) -> None:
        self.terrain = Terrain(size=[SIZE, SIZE], sites=[[int(x), int(y)] for x, y in SITES])
        self.defeated: list[int] = []
        self.sides = (Side(0), Side(1))
        self.computer = None
        if settings.players == 1:
            build = dealt_build(seed) if settings.game_ai_build == "randombuild" else settings.game_ai_build
            self.computer = Computer(build, settings.game_difficulty, stream("computer"))
            self.sides[1].income_factor = self.computer.level.income
        self._luck = stream("fights")

    def order(self, side: int, action: Action) -> Refusal | None:
        own, target = self.sides[side], action.target
        if refused := refusal(action, own):
            return refused
        match action.verb:
            case "BUILD" if site := own.site_for(target):
                production.build(own, ITEMS[target], site)
            case "TRAIN" | "RESEARCH" if maker := own.free_maker(ITEMS[target]):
                production.enqueue(own, ITEMS[target], maker)
            case "MORPH":
                production.merge_archon(own)
            case "CHRONOBOOST":
                production.boost(own, target)
            case "SCOUTING" if not any(target in party.pieces for party in (own.home, *own.sites)):
                return Refusal(f"no {target} is at home")
            case "SCOUTING":
                marches.scout(own, target)
            case "ATTACK":
                own.events.append(f"Attacking with {listed(in_order(own.home.counts(), UNITS))}.")
                marches.attack(own)
            case "RETREAT":
                own.events.append("Retreating.")
                marches.retreat(own)
        return None

    def tick(self) -> list[tuple[int, str]]:
        if self.computer:
            second = int(self.sides[1].now / TICKS_PER_SECOND)
            self.computer.tick(second, self._computer_report, lambda action: self.order(1, action))
        for side in self.sides:
            _live(side)
        if meetings := fights.meetings(*self.sides):
            for parties in meetings:
                fights.fight(self.sides, parties, self._luck)
            for side in self.sides:
                marches.disband(side)
            self.defeated = [side.index for side in self.sides if self._beaten(side)]
        events = []
        for side in self.sides:
            if side.now % CHORE_TICKS == 0 or self.defeated:
                self._chores(side)
            if side.events:
                events += [(side.index, event) for event in side.events]
                side.events.clear()
        return events

    def _beaten(self, side: Side) -> bool:
        hopeless = side.attacked_at == side.now and self.sides[1 - side.index].worth > HOPELESS * side.worth
        return hopeless or not side.ready["Nexus"]

    def _chores(self, side: Side) -> None:
        mining.spread_probes(side)
        marches.restore_shields(side, CHORE_TICKS)
        if (side.casualties or side.kills) and (side.now % (2 * CHORE_TICKS) == 0 or self.defeated):
            lost, killed = (listed(in_order(counts, ITEMS)) for counts in (side.casualties, side.kills))
            side.events.append(f"Lost: {lost}. Destroyed: {killed}.")
            side.casualties.clear()
            side.kills.clear()

    def _computer_report(self) -> Report:
        if self.computer and self.computer.level.sees_all:
            for party in self.sides[0].parties():
                for piece in party.every():
                    site = party.index if isinstance(party, Site) and piece.item.name in STRUCTURES else None
                    self.sides[1].intel.known[piece.tag] = (piece.item.name, site)
        return self.report(1)

    def report(self, side: int) -> Report:
        return reporting.report(self.sides[side])

    def ledger(self, side: int) -> Ledger:
        own = self.sides[side]
        return Ledger(own.collected, own.spent, own.destroyed, own.lost, *own.supply, len(own.upgrades))

    def enemy_worth(self, side: int) -> float:
        return self.sides[1 - side].worth

    def resample(self, side: int, rng: Random) -> None:
        """Give the enemy another bank, other research and, wherever this side is not looking, other pieces."""
        enemy = self.sides[1 - side]
        enemy.minerals, enemy.gas = rng.randrange(1000), rng.randrange(500)
        if (upgrade := rng.choice(list(UPGRADES))) not in enemy.upgrades:
            enemy.upgrades += (upgrade,)
            enemy.ready[upgrade] = 1
        for party in (*enemy.squads, *enemy.sites):
            if party.fought_at < enemy.now:
                piece = enemy.new(rng.choice(list(STRUCTURES) if isinstance(party, Site) else list(UNITS)[1:]))
                party.add(piece)
                enemy.ready[piece.item.name] += 1
                enemy.supply_used += piece.item.supply
        if self.computer:
            self.computer.choose_style(rng.choice(list(BUILDS)), rng)

    def redraw(self, side: int, settings: StarCraftSettings, rng: Random) -> None:
        """Replace the enemy with a guess: a computer's build, played in peace until now and fitted to what was seen."""
        own, enemy = self.sides[side], Side(1 - side)
        self.sides = (enemy, own) if side else (own, enemy)
        self._luck = Random(rng.getrandbits(64))
        told = self.computer and settings.game_ai_build != "randombuild"
        build = settings.game_ai_build if told else rng.choice(possible_builds(own.intel.report()))
        computer = Computer(build, settings.game_difficulty if self.computer else "hard", rng)
        enemy.income_factor = computer.level.income

        def stay_at_home(action: Action) -> Refusal | None:
            return None if action.verb in ("ATTACK", "SCOUTING") else self.order(enemy.index, action)

        while enemy.now < own.now:
            computer.tick(int(enemy.now / TICKS_PER_SECOND), lambda: reporting.report(enemy), stay_at_home)
            _live(enemy)
            if enemy.now % CHORE_TICKS == 0:
                self._chores(enemy)
        guessing.fit(enemy, own, rng)
        self.computer = computer if self.computer else None

    def artifacts(self) -> Mapping[str, bytes]:
        return {}

    def versions(self) -> Mapping[str, str]:
        return {}

    def finish(self) -> None:
        pass

    def close(self) -> None:
        pass


def _live(side: Side) -> None:
    """One tick of all that needs no enemy."""
    side.now += 1
    mining.mine(side)
    production.work(side)
    marches.march(side)
    side.intel.look_away()
