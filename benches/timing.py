"""Timing whole processes, and reporting against goals."""

import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

Command = Sequence[str | Path]


def seconds(command: Command, folder: Path, exits: Sequence[int] = (0,)) -> float:
    start = time.perf_counter()
    ran = subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    elapsed = time.perf_counter() - start
    if ran.returncode not in exits:
        raise SystemExit(f"{command} exited with {ran.returncode}: {ran.stderr}")
    return elapsed


def seconds_and_megabytes(command: Command, folder: Path, exits: Sequence[int] = (0,)) -> tuple[float, float]:
    """Starts with nothing waiting to be written, so that no earlier step's files are synced in this one's time."""
    os.sync()
    with tempfile.NamedTemporaryFile("r") as report:
        elapsed = seconds(["/usr/bin/time", "--format=%M", "--output", report.name, *command], folder, exits)
        return elapsed, int(report.read().split()[-1]) * 1024 / 1e6


def side_by_side(rounds: int, *trials: Callable[[], float]) -> list[float]:
    """The median of each trial, run in turns so that all meet the same machine."""
    times = [[trial() for trial in trials] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.1f} ms" if seconds < 1 else f"{seconds:.2f} s"


class Table:
    def __init__(self) -> None:
        self.short: list[str] = []
        print("| Work | copydesk | Compared with | Result | Goal |\n|---|---|---|---|---|", flush=True)

    def row(self, work: str, ours: str, theirs: str, result: str, goal: str, *, met: bool) -> None:
        self.short += [] if met else [work]
        print(f"| {work} | {ours} | {theirs} | {result} | {goal}{'' if met else ', **short**'} |", flush=True)

    def faster(self, work: str, ours: float, peer: str, theirs: float, goal: float) -> None:
        result = f"{theirs / ours:.1f} times the speed"
        self.row(work, duration(ours), f"{peer}: {duration(theirs)}", result, f"{goal:g}", met=theirs / ours >= goal)

    def within(self, work: str, ours: float, peer: str, theirs: float, goal: float) -> None:
        result, met = f"{ours / theirs:.2f} times the time", ours / theirs <= goal
        self.row(work, duration(ours), f"{peer}: {duration(theirs)}", result, f"at most {goal:g}", met=met)
