"""Shares long sweeps among the processor's cores.

BLAS would split each small block among threads of its own, which gains little and stalls for
seconds when another program, such as Excel, is busy. So it is held to one thread while we work.
"""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Job = TypeVar("Job")
Result = TypeVar("Result")

# More than this only wait for each other at Python's lock.
WORKERS = 1 if sys.platform == "emscripten" else min(os.cpu_count() or 1, 4)
_in_charge = threading.Lock()


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Also a decorator. Only the outermost use sets the limit and lifts it again."""
    if WORKERS == 1 or not _in_charge.acquire(blocking=False):
        yield
        return
    try:
        with _blas().limit(limits=1):
            yield
    finally:
        _in_charge.release()


@one_blas_thread()
def in_parallel(work: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result]:
    """Give it at most `WORKERS` jobs. The first is done in this thread."""
    if len(jobs) == 1:
        return [work(jobs[0])]
    with ThreadPoolExecutor(len(jobs) - 1) as pool:
        others = pool.map(work, jobs[1:])
        return [work(jobs[0]), *others]
