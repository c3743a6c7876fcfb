"""Let a request to stop unwind the stack, as Ctrl-C does, so that files get cleaned up."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

# Windows has no SIGHUP.
_REQUESTS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]


@contextmanager
def exiting_cleanly() -> Iterator[None]:
    """Turn those signals into SystemExit inside the block, with the status that a shell gives.

    Keep reading outside it: a handler waits for Polars to return, where the default acts at once.
    """
    # One that the caller ignores, as nohup does, stays ignored.
    handled = [each for each in _REQUESTS if signal.getsignal(each) is signal.SIG_DFL]

    def stop(number: int, _: object) -> None:
        for each in handled:  # `timeout` signals twice, which must not cut the clean-up short.
            signal.signal(each, signal.SIG_IGN)
        sys.exit(128 + number)

    try:
        for each in handled:
            signal.signal(each, stop)
        yield
    finally:
        for each in handled:
            signal.signal(each, signal.SIG_DFL)
