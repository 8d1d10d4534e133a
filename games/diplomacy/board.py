"""The standard board. Rules text, bots and drawings read it without the engine; a test holds the two together."""

import functools
from collections.abc import Iterable, Mapping

START = {
    "Austria": ("A BUD", "A VIE", "F TRI"),
    "England": ("A LVP", "F EDI", "F LON"),
    "France": ("A MAR", "A PAR", "F BRE"),
    "Germany": ("A BER", "A MUN", "F KIE"),
    "Italy": ("A ROM", "A VEN", "F NAP"),
    "Russia": ("A MOS", "A WAR", "F SEV", "F STP/SC"),
    "Turkey": ("A CON", "A SMY", "F ANK"),
}
POWERS = tuple(START)
HOMES = {power: tuple(sorted(unit[2:5] for unit in units)) for power, units in START.items()}
NEUTRAL = ("BEL", "BUL", "DEN", "GRE", "HOL", "NWY", "POR", "RUM", "SER", "SPA", "SWE", "TUN")
CENTRES = tuple(sorted([*NEUTRAL, *(home for homes in HOMES.values() for home in homes)]))
SOLO = 18
FIRST_YEAR = 1901

_NAMES = """
ADR Adriatic Sea, AEG Aegean Sea, ALB Albania, ANK Ankara, APU Apulia, ARM Armenia, BAL Baltic Sea, BAR Barents Sea,
BEL Belgium, BER Berlin, BLA Black Sea, BOH Bohemia, BOT Gulf of Bothnia, BRE Brest, BUD Budapest, BUL Bulgaria,
BUR Burgundy, CLY Clyde, CON Constantinople, DEN Denmark, EAS Eastern Mediterranean, EDI Edinburgh,
ENG English Channel, FIN Finland, GAL Galicia, GAS Gascony, GRE Greece, HEL Helgoland Bight, HOL Holland,
ION Ionian Sea, IRI Irish Sea, KIE Kiel, LON London, LVN Livonia, LVP Liverpool, LYO Gulf of Lyon,
MAO Mid-Atlantic Ocean, MAR Marseilles, MOS Moscow, MUN Munich, NAF North Africa, NAO North Atlantic Ocean,
NAP Naples, NTH North Sea, NWG Norwegian Sea, NWY Norway, PAR Paris, PIC Picardy, PIE Piedmont, POR Portugal,
PRU Prussia, ROM Rome, RUH Ruhr, RUM Rumania, SER Serbia, SEV Sevastopol, SIL Silesia, SKA Skagerrak, SMY Smyrna,
SPA Spain, STP St Petersburg, SWE Sweden, SYR Syria, TRI Trieste, TUN Tunis, TUS Tuscany, TYR Tyrolia,
TYS Tyrrhenian Sea, UKR Ukraine, VEN Venice, VIE Vienna, WAL Wales, WAR Warsaw, WES Western Mediterranean,
YOR Yorkshire
"""
NAMES = {entry.strip()[:3]: entry.strip()[4:] for entry in _NAMES.split(",")}

# Each border is written once, under the place that comes first in the alphabet.
_BY_LAND = """
ALB:GRE,SER,TRI ANK:ARM,CON,SMY APU:NAP,ROM,VEN ARM:SEV,SMY,SYR BEL:BUR,HOL,PIC,RUH BER:KIE,MUN,PRU,SIL
BOH:GAL,MUN,SIL,TYR,VIE BRE:GAS,PAR,PIC BUD:GAL,RUM,SER,TRI,VIE BUL:CON,GRE,RUM,SER BUR:GAS,MAR,MUN,PAR,PIC,RUH
CLY:EDI,LVP CON:SMY DEN:KIE,SWE EDI:LVP,YOR FIN:NWY,STP,SWE GAL:RUM,SIL,UKR,VIE,WAR GAS:MAR,PAR,SPA GRE:SER
HOL:KIE,RUH KIE:MUN,RUH LON:WAL,YOR LVN:MOS,PRU,STP,WAR LVP:WAL,YOR MAR:PIE,SPA MOS:SEV,STP,UKR,WAR MUN:RUH,SIL,TYR
NAF:TUN NAP:ROM NWY:STP,SWE PAR:PIC PIE:TUS,TYR,VEN POR:SPA PRU:SIL,WAR ROM:TUS,VEN RUM:SER,SEV,UKR SER:TRI SEV:UKR
SIL:WAR SMY:SYR TRI:TYR,VEN,VIE TUS:VEN TYR:VEN,VIE UKR:WAR WAL:YOR
"""
_BY_SEA = """
ADR:ALB,APU,ION,TRI,VEN AEG:BUL/SC,CON,EAS,GRE,ION,SMY ALB:GRE,ION,TRI ANK:ARM,BLA,CON APU:ION,NAP,VEN ARM:BLA,SEV
BAL:BER,BOT,DEN,KIE,LVN,PRU,SWE BAR:NWG,NWY,STP/NC BEL:ENG,HOL,NTH,PIC BER:KIE,PRU BLA:BUL/EC,CON,RUM,SEV
BOT:FIN,LVN,STP/SC,SWE BRE:ENG,GAS,MAO,PIC BUL/EC:CON,RUM BUL/SC:CON,GRE CLY:EDI,LVP,NAO,NWG CON:SMY
DEN:HEL,KIE,NTH,SKA,SWE EAS:ION,SMY,SYR EDI:NTH,NWG,YOR ENG:IRI,LON,MAO,NTH,PIC,WAL FIN:STP/SC,SWE GAS:MAO,SPA/NC
GRE:ION HEL:HOL,KIE,NTH HOL:KIE,NTH ION:NAP,TUN,TYS IRI:LVP,MAO,NAO,WAL LON:NTH,WAL,YOR LVN:PRU,STP/SC LVP:NAO,WAL
LYO:MAR,PIE,SPA/SC,TUS,TYS,WES MAO:NAF,NAO,POR,SPA/NC,SPA/SC,WES MAR:PIE,SPA/SC NAF:TUN,WES NAO:NWG NAP:ROM,TYS
NTH:NWG,NWY,SKA,YOR NWG:NWY NWY:SKA,STP/NC,SWE PIE:TUS POR:SPA/NC,SPA/SC ROM:TUS,TYS RUM:SEV SKA:SWE SMY:SYR
SPA/SC:WES TRI:VEN TUN:TYS,WES TUS:TYS TYS:WES
"""


def _both_ways(borders: str) -> dict[str, tuple[str, ...]]:
    found: dict[str, list[str]] = {}
    for entry in borders.split():
        place, others = entry.split(":")
        for other in others.split(","):
            found.setdefault(place, []).append(other)
            found.setdefault(other, []).append(place)
    return {place: tuple(sorted(found[place])) for place in sorted(found)}


MOVES = {"A": _both_ways(_BY_LAND), "F": _both_ways(_BY_SEA)}
"""Where an army or a fleet can go from each place. A place is a province or one of its coasts, such as `SPA/NC`."""


def province(unit: str) -> str:
    """`F STP/SC` is in `STP`."""
    return unit[2:5]


@functools.cache
def reach(unit: str) -> tuple[str, ...]:
    """The provinces that a unit can enter without a convoy, and so give support in."""
    return tuple(dict.fromkeys(place[:3] for place in MOVES[unit[0]][unit[2:]]))


@functools.cache
def units_for(code: str) -> tuple[str, ...]:
    """Every unit that can stand in a province."""
    return tuple(f"{kind} {place}" for kind, moves in MOVES.items() for place in moves if place[:3] == code)


@functools.cache
def borders(code: str) -> tuple[str, ...]:
    return tuple(sorted({other for unit in units_for(code) for other in reach(unit)}))


@functools.cache
def crossings(unit: str) -> tuple[tuple[str, str], ...]:
    """Where one fleet could convoy an army that cannot march there, each with that fleet."""
    here = province(unit)
    seas = [code for code in borders(here) if code not in MOVES["A"]] if unit[0] == "A" else []
    ends = ((code, f"F {sea}") for sea in seas for code in reach(f"F {sea}"))
    return tuple((code, fleet) for code, fleet in ends if code in MOVES["A"] and code not in (here, *reach(unit)))


@functools.cache
def distances(unit: str) -> Mapping[str, int]:
    """How many moves take a unit to each province that it can ever reach by itself."""
    steps = {unit[2:]: 0}
    queue = [unit[2:]]
    for place in queue:
        for other in MOVES[unit[0]][place]:
            if other not in steps:
                steps[other] = steps[place] + 1
                queue.append(other)
    return {place[:3]: steps[place] for place in reversed(queue)}


def listed(items: Iterable[str]) -> str:
    return ", ".join(items) or "none"
