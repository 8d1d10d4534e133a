"""Income, with saturation and depletion, and the spreading of Probes over bases."""

import math

from games.starcraft2.figures import TICKS_PER_SECOND, UNITS
from games.starcraft2.sim.pieces import Site
from games.starcraft2.sim.side import Side

PER_MINUTE = TICKS_PER_SECOND * 60
MINERAL_RATE = 57 / PER_MINUTE
"""For each of the first two Probes on a patch."""
THIRD_PROBE_RATE = 25 / PER_MINUTE
GAS_RATE = 54 / PER_MINUTE
PROBES_PER_GEYSER = 3
LARGE_PATCHES_LEFT = 3_600
"""With this much left the four small patches are gone."""
SAFE_AFTER = 10
_LONGEST_RATES = 14


def patches(site: Site) -> int:
    return 8 if site.minerals > LARGE_PATCHES_LEFT else 4 if site.minerals else 0


def open_geysers(site: Site) -> list[int]:
    return [geyser for geyser in range(len(site.finished("Assimilator"))) if site.geysers[geyser]]


def jobs(site: Site) -> int:
    return 2 * patches(site) + PROBES_PER_GEYSER * len(open_geysers(site)) if site.finished("Nexus") else 0


def mine(side: Side) -> None:
    changed = False
    for site in side.sites:
        if site.rates_until <= side.now:
            _set_rates(site, side.now)
            changed = True
    if changed:
        minerals = gas = 0.0
        for site in side.sites:
            minerals += site.rates[0]
            gas += site.rates[1] + site.rates[2]
        side.income = minerals * side.income_factor, gas * side.income_factor
    minerals, gas = side.income
    side.minerals += minerals
    side.gas += gas
    side.collected += minerals + gas


def _set_rates(site: Site, now: int) -> None:
    """Take from the ground what was mined at the old rates. The new ones hold until a Probe is back or a field dry."""
    ticks = now - site.rates_from
    stocks = [
        max(left - rate * ticks, 0) for left, rate in zip((site.minerals, *site.geysers), site.rates, strict=True)
    ]
    site.minerals, *site.geysers = stocks
    site.rates, site.rates_from, site.rates_until = (0, 0, 0), now, math.inf
    if "Probe" not in site.pieces or not site.finished("Nexus"):
        return
    away = [probe.busy_until for probe in site.pieces["Probe"] if probe.busy_until > now]
    working, fields, rates = len(site.pieces["Probe"]) - len(away), patches(site), [0.0, 0.0, 0.0]
    for geyser in open_geysers(site):
        # A crippled base keeps its last Probes on minerals, or it could never recover.
        crew = max(min(PROBES_PER_GEYSER, working - fields), 0)
        rates[1 + geyser] = crew * GAS_RATE
        working -= crew
    full = min(working, 2 * fields)
    rates[0] = full * MINERAL_RATE + min(working - full, fields) * THIRD_PROBE_RATE
    site.rates = tuple(map(min, rates, stocks))
    dry = [now + left // rate for left, rate in zip(stocks, site.rates, strict=True) if rate]
    site.rates_until = min([now + _LONGEST_RATES, *away, *dry])


def spread_probes(side: Side) -> None:
    """Probes beyond a base's jobs walk to a quiet base that has some free. With none free, idle ones move anyway."""
    posts = {site: jobs(site) for site in side.sites if site.pieces}
    quiet = [site for site, count in posts.items() if count and side.now - site.attacked_at > SAFE_AFTER]

    def free(site: Site) -> int:
        return posts[site] - len(site.pieces.get("Probe", ()))

    for source in posts if quiet else ():
        for _ in range(-free(source)):
            target = max(quiet, key=free)
            if posts[source] and free(target) <= 0:
                break
            probe = source.pieces["Probe"][-1]
            source.remove(probe)
            target.add(probe)
            probe.busy_until = side.now + walk(source, target)


def walk(source: Site, target: Site) -> float:
    """A Probe's journey, in ticks."""
    return source.distance(target.at) / UNITS["Probe"].speed * TICKS_PER_SECOND
