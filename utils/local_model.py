"""Serve SmolLM2-135M-Instruct with llama-server on this machine, until Ctrl-C."""

import argparse
import http.client
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from utils.model_cache import SetupError, model_file, server_program

HOST = "127.0.0.1"
START_SECONDS = 120


def server_command(port: int) -> list[str]:
    # The server comes first, so that a refused download cannot hide a broken install.
    program, model = server_program(), model_file()
    address = ["--host", HOST, "--port", str(port)]
    # One slot gets the model's whole context, and every prompt finds the rules already in its cache.
    capacity = ["--ctx-size", "8192", "--parallel", "1"]
    # On a busy machine more threads only wait for each other, and portable CPU builds are slow at 16-bit attention.
    speed = ["--threads", "1", "--flash-attn", "off", "--cache-type-k", "f32", "--cache-type-v", "f32"]
    template = ["--jinja", "--chat-template-file", str(Path(__file__).with_name("smollm_chat.jinja"))]
    return [str(program), "--model", str(model), "--alias", "smollm2", *address, *capacity, *speed, *template]


@contextmanager
def serving(log: Path) -> Iterator[str]:
    """Run the server in the background on a free port, and give its API URL."""
    command = server_command(0)  # A port that we picked could be taken before the server binds it.
    with (
        log.open("wb") as output,
        subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output) as server,
    ):
        try:
            deadline = time.monotonic() + START_SECONDS
            while not ((port := _port_named_in(log)) and _healthy(port)):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise SetupError(f"llama-server did not start:\n{log.read_text('utf-8', 'replace')[-2000:]}")
                time.sleep(0.1)
            yield f"http://{HOST}:{port}/v1"
        finally:
            server.kill()


def _port_named_in(log: Path) -> int | None:
    named = re.search(rf"http://{re.escape(HOST)}:([1-9]\d*)\D", log.read_text("utf-8", "replace"))
    return int(named[1]) if named else None


def _healthy(port: int) -> bool:
    with suppress(OSError), closing(http.client.HTTPConnection(HOST, port, timeout=5)) as connection:
        connection.request("GET", "/health")
        return connection.getresponse().status == http.HTTPStatus.OK
    return False


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m utils.local_model", description=__doc__)
    parser.add_argument("--port", type=int, default=8080, help="default: %(default)s")
    port = parser.parse_args().port
    if not 0 < port < 2**16:
        parser.error("--port must be from 1 to 65535")
    try:
        command = server_command(port)
        print(f"Starting smollm2 at http://{HOST}:{port}/v1. Ctrl-C stops it.", flush=True)
        sys.exit(subprocess.run(command).returncode)
    except SetupError as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        pass


if __name__ == "__main__":
    main()
