"""A side's report. It is given that side alone, so it cannot tell of the other."""

from games.starcraft2.figures import ITEMS, MAKERS, STRUCTURES, TICKS_PER_SECOND, UNITS
from games.starcraft2.report import Base, Force, Report, in_order
from games.starcraft2.sim import mining
from games.starcraft2.sim.production import BOOST_RATE
from games.starcraft2.sim.side import FIRST_TRIP, STARTING_PROBES, Side


def report(side: Side) -> Report:
    idle = dict.fromkeys(MAKERS, 0)
    for piece, _ in side.makers:
        if piece.item.name in idle and not piece.queue and not piece.cooldown:
            idle[piece.item.name] += 1
    starting = side.now < FIRST_TRIP  # No load has come in yet, and a rate of 0 would mislead.
    income = (STARTING_PROBES * mining.MINERAL_RATE, 0) if starting else side.income
    return Report(
        minerals=int(side.minerals),
        gas=int(side.gas),
        income=[round(rate * mining.PER_MINUTE) for rate in income],
        supply=list(side.supply),
        chronos=side.chronos(),
        structures=in_order(side.ready, STRUCTURES),
        units=in_order(side.ready, UNITS),
        upgrades=list(side.upgrades),
        making=_making(side),
        idle=in_order(idle, MAKERS),
        recharging=sorted(round((side.now + p.cooldown) / TICKS_PER_SECOND) for p, _ in side.makers if p.cooldown),
        bases=[
            Base(
                site=site.index,
                structures=sum(len(pieces) for name, pieces in site.pieces.items() if name != "Probe"),
                nexus=bool(site.finished("Nexus")),
                probes=len(site.pieces.get("Probe", ())),
                jobs=mining.jobs(site),
                minerals=int(site.minerals) // 100 * 100,
                attacked=site.attacked_at == side.now,
            )
            for site in side.built_up()
        ],
        forces=[
            Force(
                mission=squad.mission,
                at=[round(squad.at[0]), round(squad.at[1])],
                units=in_order(squad.counts(), UNITS),
                fighting=squad.held_until > side.now,
            )
            for squad in side.squads
            if squad.pieces
        ],
        enemy=side.intel.report(),
    )


def _making(side: Side) -> dict[str, list[int]]:
    left = [(job.item.name, job.ticks) for job in (*side.arriving, *(job for job, _ in side.rising))]
    for piece, _ in side.makers:
        work, boosted = 0.0, max(piece.boosted_until - side.now, 0)
        for job in piece.queue:
            work += job.ticks
            left.append((job.item.name, max(work / BOOST_RATE, work - boosted * (BOOST_RATE - 1))))
    due: dict[str, list[int]] = {}
    for name, ticks in left:
        due.setdefault(name, []).append(round((side.now + ticks) / TICKS_PER_SECOND))
    return {name: sorted(due[name]) for name in ITEMS if name in due}
