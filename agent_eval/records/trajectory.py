"""The saved record of one finished match."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict

from agent_manager.calls import REPLY_FIELDS, Reply, Tool, ToolCall
from games._common.settings import composed
from games.beliefs import Belief, Utterance
from games.result import Outcome

FORMAT = 1
POINTS = {"win": 1.0, "draw": 0.5, "loss": 0.0}


def digest(data: object, length: int = 12) -> str:
    """A short hash of JSON data. Fingerprints and match ids are made of these, so it must never change."""
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:length]


def total_cost(costs: Iterable[float | None]) -> float | None:
    """`None` is an unknown price, which makes the whole sum unknown."""
    costs = list(costs)
    return None if None in costs else sum((cost or 0.0 for cost in costs), 0.0)


class Record(BaseModel):
    model_config = ConfigDict(protected_namespaces=())


class Entrant(Record):
    """A label, and a fingerprint of all that shapes its play. Different fingerprints never pool."""

    label: Annotated[str, AfterValidator(composed)]
    fingerprint: str
    kind: Literal["scripted", "model", "human"]
    config: dict[str, Any] = {}

    @property
    def key(self) -> str:
        return f"{self.label}#{self.fingerprint}"

    @property
    def learns(self) -> bool:
        """It carries notes from one match to the next."""
        return bool(self.config.get("memory"))


class Usage(Record):
    """Sums over decisions and their calls. Decisions with a single possible answer are not counted."""

    decisions: int = 0
    calls: int = 0
    faults: dict[str, int] = {}
    """Invalid replies by cause: `unreadable`, `ambiguous`, `illegal`, `cut_off` or `refused`."""
    fallbacks: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    cache_write_tokens: int = 0
    reasoning_tokens: int = 0
    cost_usd: float | None = 0.0
    """`None` if the price of any call is unknown."""
    latency: float = 0.0
    """Seconds spent thinking, over all decisions."""
    answered_by: list[str] = []
    """Each `provider/model` that really answered."""
    dropped: list[str] = []

    @property
    def invalid_replies(self) -> int:
        return sum(self.faults.values())

    @classmethod
    def of_replies(cls, replies: Sequence[Reply]) -> Self:
        cost = total_cost(reply.cost_usd for reply in replies)
        return cls(
            calls=len(replies),
            input_tokens=sum(reply.input_tokens for reply in replies),
            output_tokens=sum(reply.output_tokens for reply in replies),
            cached_tokens=sum(reply.cached_tokens for reply in replies),
            cache_write_tokens=sum(reply.cache_write_tokens for reply in replies),
            reasoning_tokens=sum(reply.reasoning_tokens for reply in replies),
            cost_usd=cost and round(cost, 10),
            answered_by=sorted({f"{reply.provider}/{reply.model}" for reply in replies}),
            dropped=sorted({name for reply in replies for name in reply.dropped}),
        )

    def add(self, other: "Usage") -> None:
        self.decisions += other.decisions
        self.fallbacks += other.fallbacks
        self.latency += other.latency
        self.cost_usd = total_cost((self.cost_usd, other.cost_usd))
        if other.calls or other.faults:
            self.calls += other.calls
            self.input_tokens += other.input_tokens
            self.output_tokens += other.output_tokens
            self.cached_tokens += other.cached_tokens
            self.cache_write_tokens += other.cache_write_tokens
            self.reasoning_tokens += other.reasoning_tokens
            self.faults = dict(Counter(self.faults) + Counter(other.faults)) if other.faults else self.faults
            self.answered_by = sorted({*self.answered_by, *other.answered_by})
            self.dropped = sorted({*self.dropped, *other.dropped})


class SeatRecord(Record):
    entrant: Entrant
    evaluated: bool
    position: str
    side: str
    """Seats with the same side are a team."""
    outcome: Outcome
    score: float
    rank: int
    metrics: dict[str, float | None]
    usage: Usage


class Series(Record):
    """A match's place among those that an entrant with memory plays in order. Notes are by entrant's key."""

    id: str
    number: int
    """From 0."""
    previous: str | None = None
    """The id of the match whose notes this one reads."""
    read: dict[str, str] = {}
    written: dict[str, str] = {}


def match_id_of(
    game: str,
    version: int,
    chosen: Mapping[str, Any],
    seed: int,
    lineup: Sequence[str],
    on_invalid: str,
    series: Series | None,
) -> str:
    """`chosen` holds the settings that are not at their defaults, and `lineup` each position's entrant by key."""
    place = [series.id, series.number] if series else []
    return f"{game}-{seed}-{digest([game, version, chosen, seed, lineup, on_invalid, *place])}"


def repeat_id(match_id: str, repeat: int) -> str:
    """The id under which a match is played for the `repeat`th time."""
    return f"{match_id}-r{repeat}" if repeat > 1 else match_id


def saved_id_of(match_id: str) -> str:
    """Without the suffix that a reader gives to the second and later playings that it finds under one id."""
    return re.sub(r"-p\d+$", "", match_id)


def first_playing_of(match_id: str) -> str:
    """The id that a match shares with its repeats, and with independent playings of it from other folders."""
    return re.sub(r"-r\d+$", "", saved_id_of(match_id))


class Summary(Record):
    """All that scoring needs, and no prompt."""

    match_id: str
    game: str
    game_version: int
    scene: str
    engine: str
    simulated: bool
    deterministic: bool
    real_time: bool
    seed: int
    settings: dict[str, Any]
    on_invalid: str
    seats: list[SeatRecord]
    reason: str
    truncated: bool
    forfeited: int | None = None
    """The seat that ended the match by forfeit."""
    versions: dict[str, str]
    lost_usd: float = 0.0
    """The most that calls may have cost whose replies never arrived or were never used."""
    series: Series | None = None
    finished_at: str | None = None
    """Where a model played, since a provider may change it: the time in UTC, as ISO 8601."""


class SavedMessage(Record):
    role: str
    text: str
    png: str | None = None
    """The image that went with it, in base64."""
    tool_calls: tuple[ToolCall, ...] = ()
    call_id: str = ""
    """The tool call that this message answers."""


class Call(Record, Reply):
    """A `Reply`, with the request that it answered and what the agent made of it."""

    purpose: str
    system: int
    """An index into the trajectory's `system_prompts`."""
    messages: list[SavedMessage]
    """Those after the `earlier` ones. `agent_eval.requests` gives them all."""
    earlier: int = 0
    """How many messages the request opened with that are those of the seat's last call under this system prompt."""
    tools: tuple[Tool, ...] | None = None
    """Those offered, or `None` if they are those of that call."""
    explanation: str = ""
    fault: str | None = None
    reason: str = ""
    overruled: bool = False
    """Its answer was legal, but the agent played another."""
    dropped: list[str] = []  # type: ignore[assignment]  # Programs read it as a list, like `Usage.dropped`.

    @property
    def reply(self) -> Reply:
        fields = {name: getattr(self, name) for name in REPLY_FIELDS if name != "dropped"}
        return Reply(**fields, dropped=tuple(self.dropped))


Source = Literal["player", "forced", "fallback", "forfeit", "late"]


class Step(Record):
    """One decision. A `late` one was still being thought about when the match ended, and was never applied."""

    seat: int
    kind: str
    question: str
    answer: dict[str, str | list[str] | dict[str, float]]
    source: Source = "player"
    calls: list[Call] = []
    tick: int | None = None
    """In a timed game, when the answer took effect."""
    latency: float = 0.0


def deciding_call(step: Step) -> Call | None:
    """The call whose explanation and reasoning are those of the move that was played."""
    standing = [call for call in step.calls if not call.fault and not call.overruled and step.source != "fallback"]
    return max(reversed(standing), key=lambda call: bool(call.explanation), default=None)


class Frame(Record):
    """The match as it stood after `steps` decisions, as changes to the frame before; see `agent_eval.states`.

    There is one whenever seats are asked, one at the end, and in a timed game several a second.
    """

    steps: int
    changes: list[Any]
    events: list[str] = []
    """New lines of the all-seeing log."""
    seat_events: dict[str, list[str]] = {}
    """New lines of each seat's own log, where they differ from `events`."""
    clock: float | None = None


class Trajectory(Record):
    format: int = FORMAT
    summary: Summary
    system_prompts: list[str]
    steps: list[Step]
    frames: list[Frame]
    note_calls: dict[int, Call] = {}
    """By seat, the call in which an entrant with memory revised its notes after the match."""
    beliefs: list[Belief] = []
    """The chances that seats privately stated, with the truth."""
    utterances: list[Utterance] = []
    """Who spoke to whom, where there are beliefs for it to shift."""

    def replies(self) -> set[Reply]:
        """A reply's measured latency tells it from the same words paid for again."""
        calls = [*(call for step in self.steps for call in step.calls), *self.note_calls.values()]
        return {call.reply for call in calls}
