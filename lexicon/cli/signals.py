"""Ending as a Unix command should: at once, with its files tidied, and by the signal that it was sent."""

import io
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_GRACE_SECONDS = 1.0


@contextmanager
def handled() -> Iterator[None]:
    """Unwind the block at Ctrl-C, SIGTERM or SIGHUP. A block that then ends well, as a server does, may."""
    received: list[int] = []

    def unwind(number: int, frame: object) -> None:
        if not received:  # a second would cut the tidying short
            received.append(number)
            sys.stderr = io.StringIO()  # a library that is cut off in mid-step may complain of it
            raise KeyboardInterrupt

    def enforce() -> None:
        """Python runs no handler while the main thread is in a kernel, and unwinding waits for pools."""
        while signal.getsignal(number := reader.recv(1)[0]) is not unwind:
            pass
        time.sleep(_GRACE_SECONDS)
        die_by(number)

    wanted = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
    numbers = [number for number in wanted if signal.getsignal(number) is not signal.SIG_IGN]
    reader, writer = socket.socketpair()  # on Windows, a signal can wake only a socket
    writer.setblocking(False)
    try:
        signal.set_wakeup_fd(writer.detach())
        for number in numbers:
            signal.signal(number, unwind)
        threading.Thread(target=enforce, name="lexicon-signals", daemon=True).start()
        try:
            yield
        finally:
            for number in () if received else numbers:
                signal.signal(number, signal.SIG_DFL)
    except BaseException:  # a library may have turned the interruption into an error of its own
        if received:
            die_by(received[0])
        raise


def die_by(number: int) -> None:
    """A shell stops its script or loop only if the signal is what ended the command."""
    import ctypes

    if number == signal.SIGINT:
        with suppress(OSError):
            os.write(2, b"\r\x1b[KInterrupted.\n" if os.isatty(2) else b"Interrupted.\n")
    ctypes.pythonapi.PyOS_setsig(int(number), None)  # `signal.signal` refuses all threads but the main one
    signal.raise_signal(number)
    os._exit(128 + number)  # a container's first process is spared the default action
