import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.command_line import needs
from utils.loopback import Loopback

KEY = "sk-made-up-for-this-test-0123456789"


class WeaveDouble(BaseHTTPRequestHandler):
    """A test double for the hosted side of Weave, which has no offline mode. It accepts everything."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.received.append((self.path, body))
        viewer = {"username": "lab", "defaultEntity": {"name": "lab"}}
        data = {"viewer": viewer, "project": {"name": "trial"}, "upsertModel": {"model": {"name": "trial"}}}
        answer = {"data": data, "min_required_weave_python_version": "0.0.0", "trace_server_version": "99.0.0"}
        content = json.dumps(answer | {"digest": "d", "object_id": "o", "res": []}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST

    def log_message(self, *args):
        pass


@pytest.fixture
def hosted(monkeypatch, tmp_path):
    """The real client, offline, with every address that it knows pointing at the double."""
    needs("wandb")
    with ThreadingHTTPServer(("127.0.0.1", 0), WeaveDouble) as server:
        server.received = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        names = {"WANDB_MODE": "offline", "WANDB_BASE_URL": url, "WF_TRACE_SERVER_URL": url, "WANDB_API_KEY": "0" * 40}
        # Weave also looks for a newer release of itself; the proxy keeps that request here.
        names |= {"https_proxy": url, "no_proxy": "127.0.0.1", "WANDB_ENTITY": "lab", "HOME": str(tmp_path)}
        for name, value in names.items():
            monkeypatch.setenv(name, value)
        yield server
        server.shutdown()


def test_metrics_tables_and_traces_reach_the_real_client_without_a_key(octathlon, hosted):
    with Loopback() as server:
        octathlon.model("m", server, api_key=KEY)
        task = {"game": "tricks", "agent": ["m", "bot"], "eval": {"num_matches": 2, "weave_prj_name": "trial"}}
        assert octathlon("run --weave", octathlon.write("t.yaml", task)).err == ""
    (run,) = (octathlon.folder / "output/wandb").glob("offline-run-*")
    logged = next(run.glob("*.wandb")).read_bytes()
    assert all(name in logged for name in (b"trial", b"match/m/win", b"match/bot/score", b"step/m/tricks"))
    table = json.loads(next(run.rglob("results*.table.json")).read_text())
    assert sorted(row[0] for row in table["data"]) == sorted(row["match_id"] for row in octathlon.rows())
    traced = b"".join(body for path, body in hosted.received if "call" in path)
    assert traced.count(b"Play a card.") >= 6
    assert KEY.encode() not in logged + b"".join(body for _, body in hosted.received)


def test_its_failure_never_harms_a_run(octathlon, hosted, monkeypatch):
    monkeypatch.setenv("WANDB_MODE", "no such mode")
    assert "Weights & Biases may lack some matches" in octathlon("play tricks --players bot random --wandb").err
    assert len(octathlon.matches()) == 1


def test_it_is_off_by_default_and_a_missing_extra_is_named(octathlon, monkeypatch):
    monkeypatch.setitem(sys.modules, "wandb", None)
    assert '" "weave>=' in octathlon("play tricks --players bot --wandb", status=2).err
    octathlon("play tricks --players bot")
