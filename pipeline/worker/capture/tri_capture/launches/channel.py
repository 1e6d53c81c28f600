"""This process's connection with tri-reduce."""

from __future__ import annotations

import json
import os
import socket
import threading
from collections.abc import Callable
from typing import Any

from .. import journal

Message = dict[str, Any]


class _Channel:
    def __init__(self) -> None:
        self.lock = threading.RLock()
        self._file: Any = None

    def _connect(self) -> None:
        # The path of a socket may have only 108 bytes, and the folder's can be longer.
        folder = os.open(journal.FOLDER, os.O_PATH)
        try:
            with socket.socket(socket.AF_UNIX) as connection:
                connection.settimeout(None)
                connection.connect(f"/proc/self/fd/{folder}/socket")
                self._file = connection.makefile("rwb")
        finally:
            os.close(folder)

    def exchange(self, message: Message) -> Message:
        if self._file is None:
            self._connect()
        self._file.write(json.dumps(message).encode() + b"\n")
        self._file.flush()
        if not (line := self._file.readline()):
            raise ConnectionError("tri-reduce has hung up")
        reply: Message = json.loads(line)
        return reply

    def close(self) -> None:
        self._file = None

    def forget(self) -> None:
        """A child of a fork needs a connection of its own, and has no other threads."""
        self.lock = threading.RLock()
        self.close()


_channel = _Channel()
os.register_at_fork(after_in_child=_channel.forget)


def request(message: Message, answer: Callable[[Message], Message] = lambda _: {}) -> Message:
    """Send a request, and return its result. `answer` serves what tri-reduce asks meanwhile."""
    with _channel.lock:
        try:
            reply = _channel.exchange(message)
            while reply["op"] != "done":
                reply = _channel.exchange(answer(reply))
        except BaseException:
            # A time-out or an interrupt has left the exchange half done.
            _channel.close()
            raise
    result: Message = reply["result"]
    return result
