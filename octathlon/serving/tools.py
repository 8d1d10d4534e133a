"""The MCP server's tools. None names a seat: each acts on the caller's own."""

import contextlib
import functools
from collections.abc import Callable, Iterator
from typing import Annotated, Any

from mcp.server.auth.provider import TokenVerifier
from mcp.server.auth.settings import AuthSettings
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from agent_manager.agent.tools import LookUp, look_ups_through, move_schema
from agent_manager.calls import Reply
from games import Seat, Text, form_text
from octathlon import __version__
from octathlon.serving.seat import OutOfTurn, SeatStatus, ServedSeat

USUAL_WAIT = 30
LONGEST_WAIT = 50
"""Some clients give a tool 60 seconds."""

_INSTRUCTIONS = """\
You hold one seat in a strategy game. Call `wait`, and act on the status that it gives. On `your_turn`, read the rules \
and the prompt, and call `move`, which gives the next status. On `waiting` or `match_over`, call `wait` again. \
On `closed`, stop."""

Seconds = Annotated[float, Field(ge=0, le=LONGEST_WAIT, description="The longest to wait for your next turn.")]
Tokens = Annotated[int, Field(ge=0, le=10**10)]
Dollars = Annotated[float, Field(ge=0, le=10**6)]


def seat_server(
    caller: Callable[[], ServedSeat], verifier: TokenVerifier | None = None, auth: AuthSettings | None = None
) -> MCPServer:
    server = MCPServer(
        "octathlon",
        instructions=_INSTRUCTIONS,
        version=__version__,
        token_verifier=verifier,
        auth=auth,
        log_level=None,
        subscriptions=False,
    )
    reading_tool = functools.partial(server.tool, annotations=ToolAnnotations(read_only_hint=True))

    @reading_tool()
    async def observe() -> SeatStatus:
        """How your seat stands now. In your turn it gives your view and the form to answer."""
        return caller().observe()

    @reading_tool()
    async def wait(seconds: Seconds = USUAL_WAIT) -> SeatStatus:
        """Wait until it is your turn or the match ends, and then observe."""
        return await caller().wait(seconds)

    @server.tool()
    async def move(
        request: Annotated[int, Field(description="The number of the request that this answers.")],
        answer: Annotated[dict[str, Any], Field(description="Each field of the form by name.")],
        explanation: str = "",
        cost_usd: Dollars | None = None,
        input_tokens: Tokens = 0,
        output_tokens: Tokens = 0,
        seconds: Seconds = USUAL_WAIT,
    ) -> SeatStatus:
        """Answer the form, and wait for your next turn. Give the cost and tokens of this move only if you know them."""
        usage = Reply("", cost_usd=cost_usd, input_tokens=input_tokens, output_tokens=output_tokens)
        with _told_to_the_program():
            await caller().move(request, {form_text.EXPLANATION: explanation, "answer": answer}, usage)
        return await caller().wait(seconds)

    @reading_tool()
    async def state() -> dict[str, Any]:
        """For scripts, in your turn: your view as data, each field's option labels, and the schema of `answer`."""
        with _told_to_the_program():
            seat, decision = caller().asked()
        return {
            "seat": seat.index,
            "snapshot": seat.snapshot(),
            "kind": decision.kind,
            "options": {one.name: list(one.options) for one in decision.fields if not isinstance(one, Text)},
            "schema": move_schema(form_text.schema(decision))["properties"]["answer"],
        }

    def asked_seat() -> Seat:
        with _told_to_the_program():
            return caller().asked()[0]

    for look_up in look_ups_through(asked_seat):
        reading_tool()(_on_the_event_loop(look_up))
    return server


def _on_the_event_loop(look_up: LookUp) -> LookUp:
    """The SDK would call a plain function in a thread, while the match moves on."""

    @functools.wraps(look_up)
    async def call(**arguments: object) -> object:
        return look_up(**arguments)

    return call


@contextlib.contextmanager
def _told_to_the_program() -> Iterator[None]:
    """The SDK hides the text of any other exception."""
    try:
        yield
    except OutOfTurn as error:
        raise ToolError(str(error)) from None
