"""Sends finished matches to Weights & Biases from a process of its own, so that no failure there can harm a run."""

import contextlib
import os
import re
import socket
import tempfile
import time
from collections.abc import Iterator
from multiprocessing.connection import Connection
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import Any

from agent_eval.records import frames
from agent_eval.records.files import read_trajectory
from agent_eval.records.requests import chat_message, requests
from agent_eval.records.trajectory import Trajectory
from games._common.extras import require_extra
from octathlon.processes import start_child, stop_child
from octathlon.store import results_csv

_PATIENCE_SECONDS = 120
"""How long the end of a run waits without any sign of progress."""
_HURRIED_SECONDS = 5
_MOST_POINTS_PER_MATCH = 200


class Tracker:
    def __init__(self, output: Path, *, traces: bool) -> None:
        require_extra("weave" if traces else "wandb", "wandb", "--weave" if traces else "--wandb")
        ours, theirs = socket.socketpair()
        self._pipe = Connection(ours.detach())
        # The client's temporary files are ours to remove, since its process may be killed.
        self._scratch = tempfile.TemporaryDirectory(prefix="octathlon-", ignore_cleanup_errors=True)
        self._process = start_child(_track, theirs)
        self._pipe.send((output, traces, self._scratch.name))
        self._queue: SimpleQueue[tuple[str, Path] | None] = SimpleQueue()
        Thread(target=self._feed, daemon=True).start()

    def add(self, task_name: str, trajectory: Path) -> None:
        self._queue.put((task_name, trajectory))

    def finish(self, *, hurry: bool) -> str:
        """Returns what went wrong, if anything."""
        self._queue.put(None)
        problem = "it did not answer in time"
        try:
            while self._pipe.poll(_HURRIED_SECONDS if hurry else _PATIENCE_SECONDS):
                if (report := self._pipe.recv()) is not None:
                    problem = report
                    break
        except (EOFError, OSError):
            problem = "its process died"
        finally:
            stop_child(self._process, 0 if problem else 10)
            self._scratch.cleanup()
        return problem

    def _feed(self) -> None:
        """In a thread, because a full pipe blocks."""
        with contextlib.suppress(OSError):
            while item := self._queue.get():
                self._pipe.send(item)
            self._pipe.send(None)


def _track(end: socket.socket) -> None:
    """Sends back `None` after each match, and in the end what went wrong or an empty text."""
    pipe = Connection(end.detach())
    output, traces, tempfile.tempdir = pipe.recv()
    os.environ.setdefault("WANDB_ERROR_REPORTING", "false")
    os.environ.setdefault("WEAVE_PRINT_CALL_LINK", "false")
    projects: dict[str, _Project] = {}
    problem = ""
    try:
        while item := pipe.recv():
            name, path = item
            if name not in projects:
                projects[name] = _Project(name, output)
            trajectory = read_trajectory(path)
            projects[name].log(trajectory)
            if traces:
                projects[name].trace(trajectory)
            pipe.send(None)
    except Exception as error:
        problem = repr(error)[:300]
    with contextlib.suppress(OSError):
        for project in projects.values():
            try:
                project.finish()
            except Exception as error:
                problem = problem or repr(error)[:300]
            pipe.send(None)
        pipe.send(problem)


class _Project:
    """One task's matches, as one run in the project that the task names."""

    def __init__(self, name: str, output: Path) -> None:
        import wandb

        self._name = re.sub(r"[^\w.-]+", "-", name)[:128]
        # Metadata would hold the command line and the checkout's state, which are not ours to send.
        settings = wandb.Settings(
            silent=True, console="off", x_disable_meta=True, x_disable_stats=True, disable_git=True
        )
        run_name = time.strftime("%Y-%m-%d %H:%M:%S")
        self._run: Any = wandb.init(
            project=self._name, name=run_name, dir=output, settings=settings, reinit="create_new"
        )
        self._run.define_metric("match/*", step_metric="matches")
        self._run.define_metric("step/*", step_metric="decisions")
        self._rows: list[results_csv.Row] = []
        self._matches = self._decisions = 0
        self._weave: Any = None

    def log(self, trajectory: Trajectory) -> None:
        summary = trajectory.summary
        if not self._matches:
            config = summary.model_dump(include={"game", "game_version", "scene", "engine", "simulated", "settings"})
            self._run.config.update(config | {"players": {s.entrant.label: s.entrant.config for s in summary.seats}})
        labels = [seat.entrant.label for seat in summary.seats]
        for decisions, metrics in _metrics_over_time(trajectory):
            self._run.log({"decisions": self._decisions + decisions} | _means("step", labels, metrics))
        self._matches += 1
        self._decisions += len(trajectory.steps)
        rows = results_csv.rows_of(summary)
        figures = [{**row, "seed": None, "seat": None, "win": float(row["outcome"] == "win")} for row in rows]
        self._run.log({"matches": self._matches} | _means("match", labels, figures))
        self._rows += rows

    def trace(self, trajectory: Trajectory) -> None:
        """A Weave trace for the match, with a child for each call."""
        import weave

        summary = trajectory.summary
        self._weave = weave.init(f"{self._run.entity}/{self._name}" if self._run.entity else self._name)
        inputs = summary.model_dump(include={"match_id", "game", "seed", "settings"})
        match = self._weave.create_call("match", inputs, use_stack=False)
        for sent in requests(trajectory):
            seat = trajectory.steps[sent.step].seat
            messages = [{"role": "system", "content": sent.system}, *map(chat_message, sent.messages)]
            inputs = {"player": summary.seats[seat].entrant.label, "seat": seat, "messages": messages}
            child = self._weave.create_call("model_call", inputs, parent=match, use_stack=False)
            left_out = {"system", "messages", "earlier", "reasoning_state"}
            self._weave.finish_call(child, sent.call.model_dump(exclude=left_out))
        self._weave.finish_call(match, {"reason": summary.reason, "outcomes": [s.outcome for s in summary.seats]})

    def finish(self) -> None:
        import wandb

        if self._weave:
            self._weave.flush()
        columns = list(dict.fromkeys(name for row in self._rows for name in row))
        data: list[Any] = [[row.get(column) for column in columns] for row in self._rows]
        self._run.log({"results": wandb.Table(columns=list(columns), data=data, allow_mixed_types=True)})
        self._run.finish()


def _metrics_over_time(trajectory: Trajectory) -> Iterator[tuple[int, list[dict[str, Any]]]]:
    every = -(-len(trajectory.frames) // _MOST_POINTS_PER_MATCH)
    for index, (frame, state) in enumerate(zip(trajectory.frames, frames.states(trajectory.frames), strict=True)):
        if index % every == 0:
            yield frame.steps, state[frames.METRICS]


def _means(prefix: str, labels: list[str], seats: list[dict[str, Any]]) -> dict[str, float]:
    """Each player's figures, averaged over the seats that it holds."""
    values: dict[str, list[float]] = {}
    for label, figures in zip(labels, seats, strict=True):
        for name, value in figures.items():
            if isinstance(value, int | float):
                values.setdefault(f"{prefix}/{label}/{name}", []).append(value)
    return {key: sum(numbers) / len(numbers) for key, numbers in values.items()}
