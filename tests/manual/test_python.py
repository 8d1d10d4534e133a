import ast
import asyncio
import inspect

import pytest

from tests.manual.pages import PAGES, TUTORIAL, blocks
from utils.loopback import Loopback


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python") and page != TUTORIAL])
def test_the_python_of_a_page_runs(page, octathlon, monkeypatch):
    octathlon("play dominion --players bot random --matches 2 --set max_turns=3")
    with Loopback() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", "unused")
        for example in blocks(page, "python"):
            running = eval(compile(example, page, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), {"__name__": "example"})
            if inspect.iscoroutine(running):
                asyncio.run(running)
