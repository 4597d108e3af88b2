"""A loopback proxy in front of a test's own service, which can lose what passes through it."""

import socket
import threading
from contextlib import suppress


class Proxy:
    """While `losing` is "requests" or "replies", those vanish and their connection stalls."""

    def __init__(self, port):
        self._port = port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self.losing = None
        self._sockets = []
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                far = socket.create_connection(("127.0.0.1", self._port))
                self._sockets += [near, far]
                for ends in ((near, far, "requests"), (far, near, "replies")):
                    threading.Thread(target=self._carry, args=ends, daemon=True).start()

    def _carry(self, source, target, direction):
        with suppress(OSError):
            while data := source.recv(65536):
                if self.losing != direction:
                    target.sendall(data)

    def recover(self):
        """Breaks the connections that lost data, and carries everything on new ones."""
        broken, self._sockets = self._sockets, []
        for end in broken:
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
        self.losing = None
        for end in broken:
            end.close()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        self.recover()
