"""Long tasks on this machine's cores or on a Dask cluster, through one function."""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import CancelledError
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from importlib.metadata import version
from typing import Any

from threadpoolctl import threadpool_limits

from lexage.errors import LexageError
from lexage.parallel import side_by_side, worker_count
from lexage.progress import Advance, log

CONNECT_SECONDS = 10

_client: ContextVar[Any] = ContextVar("client", default=None)


@contextmanager
def cluster(address: str | None) -> Iterator[None]:
    """Within this block, tagging, stages, folds and restarts run on that scheduler's workers.

        with lexage.cluster("tcp://head:8786"):
            lexage.train("books", "books.exposure")

    They need this version of lexage, and to see the output folder under the same path.
    """
    if address is None:
        yield
        return
    with _connected(address) as client:
        token = _client.set(client)
        try:
            yield
        finally:
            _client.reset(token)


def is_on_cluster() -> bool:
    return _client.get() is not None


def task_slots(workers: int | None) -> int:
    """How many tasks can run at once."""
    client = _client.get()
    return worker_count(workers) if client is None else max(1, sum(client.nthreads().values()))


def spread[Item, Result](
    task: Callable[[Item, Advance], Result],
    items: Iterable[Item],
    workers: int | None,
    advance: Advance,
    *,
    holds_gil: bool = False,
) -> Iterator[Result]:
    """`map`, in order. A task reports its progress to the function that it is given.

    From another process, that is passed on when the task ends.
    """
    if is_on_cluster():
        finished = _on_cluster(task, items)
    elif holds_gil:
        from joblib import Parallel, delayed

        pool = Parallel(worker_count(workers), return_as="generator")
        finished = pool(delayed(_counted)(task, item) for item in items)
    else:
        yield from side_by_side(lambda item: task(item, advance), items, workers)
        return
    for result, done in finished:
        advance(done)
        yield result


def _counted[Item, Result](
    task: Callable[[Item, Advance], Result], item: Item
) -> tuple[Result, float]:
    amounts: list[float] = []
    return task(item, amounts.append), sum(amounts)


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    try:
        import dask
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise LexageError(
            "--scheduler needs Dask: install lexage with its [cluster] extra"
        ) from error
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise LexageError(
            f"no Dask scheduler answers at {address!r}; give its address, such as tcp://head:8786"
        ) from error
    # A task's data is sent as a task, so that a worker's death cannot lose it.
    with client, dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"}):
        try:
            _check_workers(client)
            yield client
        except KilledWorker as error:
            raise LexageError(
                f"{address}: workers keep dying in one task; give them more memory or fewer threads"
            ) from error
        except CancelledError as error:
            raise LexageError(f"{address}: the scheduler was lost; run again to resume") from error


def _check_workers(client: Any) -> None:
    def installed() -> str:  # sent whole, since a worker may lack lexage
        from importlib.metadata import distributions

        return next((found.version for found in distributions(name="lexage")), "no")

    if not client.nthreads():
        log.warning("waiting for the scheduler's first worker")
        client.wait_for_workers(1)
    for worker, theirs in client.run(installed, on_error="ignore").items():
        if theirs != version("lexage"):
            raise LexageError(
                f"worker {worker} has {theirs} lexage; install {version('lexage')} there"
            )


def _on_cluster[Item, Result](
    task: Callable[[Item, Advance], Result], items: Iterable[Item]
) -> Iterator[tuple[Result, float]]:
    import cloudpickle

    client = _client.get()
    sent = client.submit(bytes, cloudpickle.dumps(task), pure=False)
    ahead = len(items) if isinstance(items, Sized) else 4 * task_slots(None)
    pending: deque[Any] = deque()
    try:
        for item in items:
            pending.append(client.submit(_run, sent, cloudpickle.dumps(item), pure=False))
            if len(pending) > ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pending.clear()  # which cancels those that have not started


@lru_cache(1)
def _received(task: bytes) -> Any:
    import cloudpickle

    return cloudpickle.loads(task)


def _run(task: bytes, item: bytes) -> tuple[Any, float]:
    import cloudpickle

    arguments = _received(task), cloudpickle.loads(item)
    threadpool_limits(1)  # as on local workers; left so, since other tasks share the process
    return _counted(*arguments)
