"""Through a real Jupyter kernel, in a process of its own."""

import asyncio
import os
import threading

import pytest

from tests.command_line import ROOT, needs
from utils.loopback import play

EXAMPLE = ROOT / "examples/first_look.ipynb"


@pytest.fixture(autouse=True)
def kernel_settings(cli, monkeypatch):
    needs("nbclient")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(cli.folder / "plug-ins"), str(ROOT)]))
    for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(name, str(cli.folder / name))


def test_the_example_plays_loads_rates_and_plots_in_under_30_lines(cli):
    import nbclient
    import nbformat

    notebook = nbformat.read(EXAMPLE, 4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert sum(len(cell.source.splitlines()) for cell in cells) < 30
    nbclient.execute(notebook, cwd=cli.folder, timeout=300)
    shown = [[output.get("data", {}) for output in cell.outputs] for cell in cells]
    assert '<progress value="18" max="18">' in shown[0][0]["text/html"]
    assert "test-double" in shown[1][0]["text/html"]
    assert any("image/png" in output for output in shown[-1])


@pytest.mark.parametrize("call", ["octathlon.play", "await octathlon.play_async"])
@pytest.mark.parametrize("workers", [1, 2])
def test_interrupting_a_cell_loses_no_reply(cli, server, model, call, workers):
    from jupyter_client.manager import run_kernel

    released = threading.Event()

    async def respond(request):
        while request.number >= 4 and not released.is_set():
            await asyncio.sleep(0.01)
        return play(request)

    def release_once_told(message):
        """The replies are held until the kernel says that it is waiting for them."""
        if "Waiting to save the replies" in str(message["content"]):
            released.set()
        elif server.in_flight == 4 and len(server.requests) == 8 and not interrupts:
            interrupts.append(kernel.parent.interrupt_kernel())

    server.respond, server.quorum, interrupts = respond, 4, []
    code = f"import octathlon\nresults = {call}('tricks', [{model}, 'bot'], matches=4, workers={workers})"
    with run_kernel(cwd=cli.folder) as kernel:
        ended = kernel.execute_interactive(code, output_hook=release_once_told, timeout=120)["content"]
        assert ended["ename"] in ("KeyboardInterrupt", "CancelledError")
        assert (len(server.requests), cli.matches()) == (8, [])
        assert kernel.execute_interactive(code, timeout=120)["content"]["status"] == "ok"
    calls = sum(seat.usage.calls for match in cli.matches() for seat in match.summary.seats)
    assert calls == len(server.requests) == 12
