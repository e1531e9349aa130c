"""Tasks side by side on threads. Numba, NumPy, Polars and scikit-learn all release the GIL."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from itertools import chain, islice
from typing import Any

from joblib import cpu_count
from threadpoolctl import threadpool_limits

from lexage.errors import require_at_least

WORKER = "lexage-worker"


def worker_count(workers: int | None) -> int:
    """`workers`, or every core that this process may use."""
    if workers is None:
        return int(cpu_count())
    require_at_least(1, workers=workers)
    return workers


def one_blas_thread() -> AbstractContextManager[Any]:
    """A worker has that limit already, and to search the loaded libraries there could deadlock."""
    in_worker = threading.current_thread().name.startswith(WORKER)
    return nullcontext() if in_worker else threadpool_limits(1)


def side_by_side[Item, Result](
    task: Callable[[Item], Result], items: Iterable[Item], workers: int | None
) -> Iterator[Result]:
    """`map`, in order. A stream of items is read only a little ahead of the results.

    Each task gets one BLAS thread, so no result depends on the number of workers.
    """
    workers = worker_count(workers)
    if not isinstance(items, Sized):
        # A lone task is spared the start of a thread, and of its caches in Polars.
        stream = iter(items)
        first = list(islice(stream, 2))
        if len(first) < 2:
            with one_blas_thread():
                results = list(map(task, first))
            yield from results
            return
        items = chain(first, stream)
    ahead = len(items) if isinstance(items, Sized) else workers
    pool = ThreadPoolExecutor(workers, WORKER)
    pending: deque[Future[Result]] = deque()
    try:
        with one_blas_thread():
            for item in items:
                pending.append(pool.submit(task, item))
                if len(pending) > ahead:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
