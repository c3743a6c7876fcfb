"""Run one step of writing in a second process, which loads its libraries while the first reads.

Only the command starts one. Forking is safe only on Linux, and only before other libraries start
their threads.
"""

import atexit
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from reportgen.errors import OutputError

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

T = TypeVar("T")
_WORKER: ContextVar[tuple[str, "Connection"] | None] = ContextVar("worker", default=None)


def call(
    step: str,
    function: Callable[..., T],
    *arguments: Any,
    meanwhile: Callable[[], object] | None = None,
) -> T:
    """Call a function in the worker for this step, or here if there is none.

    `meanwhile` runs here as the worker works. The function's last argument then returns its value.
    """
    worker = _WORKER.get()
    if worker is None or worker[0] != step:
        return function(*arguments, meanwhile) if meanwhile else function(*arguments)
    try:
        worker[1].send((function, arguments, bool(meanwhile)))
        if meanwhile:
            worker[1].send(meanwhile())
        answer: T | Exception = worker[1].recv()
    except (EOFError, OSError):
        raise OutputError("Writing the document was stopped, perhaps for want of memory.") from None
    if isinstance(answer, Exception):
        raise answer
    return answer


@contextmanager
def started(step: str, prepare: Callable[[], object]) -> Iterator[None]:
    """Keep a worker for this step inside the block, where one is safe and has a core to run on."""
    # NumPy is the first of the libraries that may start threads.
    if sys.platform != "linux" or "numpy" in sys.modules or len(os.sched_getaffinity(0)) < 2:
        yield
        return
    from multiprocessing import get_context

    context = get_context("fork")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(prepare, theirs, ours), daemon=True)
    process.start()
    theirs.close()
    token = _WORKER.set((step, ours))
    try:
        yield
    finally:
        _WORKER.reset(token)
        ours.close()
        process.terminate()


def _serve(prepare: Callable[[], object], pipe: "Connection", parents_end: "Connection") -> None:
    parents_end.close()  # so that the pipe ends with the parent
    atexit._clear()  # Those handlers are the parent's.
    for sent_to_both in (signal.SIGINT, signal.SIGHUP):
        signal.signal(sent_to_both, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, _stop)
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    with suppress(Exception):  # The step itself will meet the same failure, and report it.
        prepare()
    with suppress(EOFError, OSError):
        while True:
            function, arguments, has_more = pipe.recv()
            more = cache(pipe.recv)
            try:
                answer = function(*arguments, more) if has_more else function(*arguments)
            except Exception as error:
                answer = error
            if has_more:
                more()  # The first process reads no answer until it has sent this.
            pipe.send(answer)
    _stop()


def _stop_with_parent() -> None:
    """Stop the worker even in the middle of a step, if the parent is killed."""
    from multiprocessing import parent_process

    parent = parent_process()
    assert parent
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)


def _stop(*_: object) -> None:
    """Remove temporary files and exit. An exception could be swallowed by the code it lands in."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    # A forked process skips these. With no home folder, one removes matplotlib's temporary cache.
    atexit._run_exitfuncs()
    os._exit(0)
