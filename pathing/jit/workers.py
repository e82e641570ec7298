"""Compiles on several cores at the first start.

Each worker is another Python process that compiles the kernels it is told to into the cache on
disk, from where the game loads them. Whatever a worker fails to do, the game does itself.
"""

import atexit
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from threading import Thread

from .cache import cache_folder

MOST_WORKERS = 3  # The largest kernel is a quarter of all, so more would gain nothing.
POLL_SECONDS = 0.01

# Packages above the kernels' own are stand-ins, so that no code of a game with a copy of ours runs.
_PROGRAM = """
import gc, importlib, sys, types
gc.disable()
parts = sys.argv[1].split(".")
for depth in range(len(parts)):
    name = ".".join(parts[: depth + 1])
    sys.modules[name] = types.ModuleType(name)
    sys.modules[name].__path__ = [sys.argv[2]]
for line in sys.stdin:
    module, _, kernel = line.strip().rpartition(".")
    getattr(importlib.import_module(module), kernel).entry_point
    print(flush=True)
"""

_owners: dict[str, "_Worker | None"] = {}  # Who has taken on each kernel. `None` is the game.


class _Worker(Thread):
    """Feeds one process with those of some kernels that nobody else has taken on."""

    def __init__(self, names: list[str]) -> None:
        super().__init__(name="pathing compiler", daemon=True)
        self._names = names
        self.busy_with: str | None = None

    def run(self) -> None:
        package = __name__.removesuffix(".jit.workers"), str(Path(__file__).parents[1])
        command = [sys.executable, "-P", "-c", _PROGRAM, *package]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with suppress(OSError), subprocess.Popen(command, **pipes) as process:  # type: ignore[call-overload]
            atexit.register(process.kill)
            for name in self._names:
                self.busy_with = name
                if _owners.setdefault(name, self) is self:
                    process.stdin.write(f"{name}\n".encode())
                    process.stdin.flush()
                    process.stdout.readline()
            self.busy_with = None


def spare_cores() -> int:
    """None where `sys.executable` may be the game itself, or where nothing can be saved."""
    is_python = Path(sys.executable or "").name.lower().startswith("python")
    if getattr(sys, "frozen", False) or not is_python or not os.access(cache_folder(), os.W_OK):
        return 0
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return (cores or 1) - 1


def start_workers(names: list[str]) -> None:
    """Have these kernels compiled, in this order, unless workers are at it already."""
    if names and not any(worker and worker.is_alive() for worker in list(_owners.values())):
        for _ in range(min(spare_cores(), MOST_WORKERS, len(names))):
            _Worker(names).start()


def take_on(name: str) -> bool:
    """Keep workers off a kernel. False if one has already taken it on."""
    return _owners.setdefault(name, None) is None


def wait_for(name: str) -> None:
    worker = _owners.get(name)
    while worker and worker.is_alive() and worker.busy_with == name:
        time.sleep(POLL_SECONDS)
