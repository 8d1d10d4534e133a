"""Plays one seat of `octathlon serve` at random, through the official MCP client. Put your own agent in `choose`.

python examples/mcp_player.py seats/my-agent.1.json
"""

import asyncio
import json
import random
import sys
from pathlib import Path
from typing import Any

from mcp import Client
from mcp.client.oauth import BearerAuth


def choose(schema: dict[str, Any]) -> Any:
    """A value that fits the schema. A form may have further rules, and then the move is asked for again."""
    if "enum" in schema:
        return random.choice(schema["enum"])
    if schema["type"] == "object":
        return {name: choose(part) for name, part in schema["properties"].items()}
    if schema["type"] == "array":
        return random.sample(schema["items"].get("enum", []), schema["minItems"])
    return 0.5 if schema["type"] == "number" else "Good luck."


async def play(client: Client) -> None:
    async def call(tool: str, **arguments: object) -> Any:
        result = await client.call_tool(tool, arguments)
        if result.is_error:
            raise RuntimeError(result.content)
        return result.structured_content

    seen = await call("wait")
    while seen["status"] != "closed":
        if seen["status"] == "your_turn":  # A language model would read seen["rules"] and seen["prompt"].
            answer = choose((await call("state"))["schema"])
            seen = await call("move", request=seen["request"], answer=answer, cost_usd=0)
            continue
        if seen["status"] == "match_over":
            print(seen["message"])
        seen = await call("wait")
    print(seen["message"])


async def main(seat_file: Path) -> None:
    server = json.loads(seat_file.read_bytes())["mcpServers"]["octathlon"]
    token = server["headers"]["Authorization"].removeprefix("Bearer ")
    async with Client(server["url"], auth=BearerAuth(token)) as client:
        await play(client)


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
