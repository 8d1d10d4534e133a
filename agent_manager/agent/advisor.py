"""Answers a long form in parts: one call for advice, then a call for each field or group of fields, all at once."""

import asyncio
from typing import Protocol

from agent_manager.agent.options import AgentOptions
from agent_manager.calls import Request
from agent_manager.prompts import builder, notes
from games import Answer, Chances, Decision, IllegalMove, NoAnswer, Seat, form_text

ADVISE = """\
Do not fill in this form or reply in JSON. You are the advisor: others will each fill in a part of it, seeing what you \
see but not each other. In a few sentences of plain text, tell them what matters now and who should do what."""
PART = "part:"
"""Starts the purpose of each of the calls that are made at once."""
_PART_ONLY = "Fill in only the fields above. Others are filling in the rest of the form."
_NO_NOTES = ' One of them writes the notes, so leave "{name}" empty.'
_CLASH = "The parts of this form were filled in separately, as {answer}\nTogether they are not allowed. {reason}"


class AdvisedAgent(Protocol):
    options: AgentOptions

    def request(self, seat: Seat, decision: Decision) -> Request: ...

    async def ask_for_text(self, request: Request, purpose: str) -> str: ...

    async def ask_until_legal(self, request: Request, decision: Decision, purpose: str) -> Answer: ...


def parts_of(decision: Decision, fields_per_call: int) -> list[Decision]:
    """A field with one possible value needs no call. A rule across fields can be applied only to the whole."""
    fields = [field for field in decision.fields if field.only_value() is None]
    parts = [fields[first : first + fields_per_call] for first in range(0, len(fields), fields_per_call)]
    for part in parts[:1]:  # Chances are worth no call of their own.
        part += [field for field in decision.fields if isinstance(field, Chances)]
    return [Decision(decision.seat, decision.question, part, decision.kind) for part in parts]


def purpose_of(part: Decision) -> str:
    return f"{PART}{part.fields[0].name}"


async def advised(agent: AdvisedAgent, seat: Seat, decision: Decision, whole: Request, parts: list[Decision]) -> Answer:
    advice = await agent.ask_for_text(builder.continued(whole, "", ADVISE), "advice")
    briefing = f"Your advisor says:\n{builder.shortened(advice)}\n\n" if advice else ""

    def request_for(part: Decision) -> Request:
        no_notes = _NO_NOTES.format(name=notes.field_name(part)) if agent.options.notes and part is not parts[0] else ""
        return builder.continued(agent.request(seat, part), "", f"{briefing}{_PART_ONLY}{no_notes}")

    # All are built before any is answered, since a reply may change the notes that they show.
    asking = [agent.ask_until_legal(request_for(part), part, purpose_of(part)) for part in parts]
    # One part's failure must not abandon the replies that the others are being paid for.
    outcomes = await asyncio.gather(*asking, return_exceptions=True)
    answer: Answer = {field.name: only for field in decision.fields if (only := field.only_value()) is not None}
    unanswered = None
    for outcome in outcomes:
        if isinstance(outcome, NoAnswer):
            unanswered = outcome
        elif isinstance(outcome, BaseException):
            raise outcome
        answer |= outcome.partial if isinstance(outcome, NoAnswer) else outcome
    if unanswered:
        raise NoAnswer(str(unanswered), answer)
    try:
        return decision.checked(answer)
    except IllegalMove as clash:
        question = _CLASH.format(answer=form_text.answer_text(answer), reason=clash)
        request = builder.continued(whole, "", f"{briefing}{question}\nGive the whole answer.")
    return await agent.ask_until_legal(request, decision, "reconcile")
