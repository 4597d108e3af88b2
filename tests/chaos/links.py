"""A proxy that outlives the service behind it, and can lose that service's replies."""

import socket
import threading
from contextlib import suppress


class Link:
    def __init__(self, port):
        self._target = ("127.0.0.1", port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self.loses = lambda reply: False
        """Where this is true, the connection is broken in place of the reply."""
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                threading.Thread(target=self._connect, args=(near,), daemon=True).start()

    def _connect(self, near):
        with near, suppress(OSError), socket.create_connection(self._target) as far:
            for end in (near, far):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            requests = threading.Thread(target=self._carry, args=(near, far, False), daemon=True)
            requests.start()
            self._carry(far, near, True)
            requests.join()

    def _carry(self, source, target, are_replies):
        with suppress(OSError):
            while data := source.recv(65536):
                if are_replies and self.loses(data):
                    break
                target.sendall(data)
        for end in (source, target):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
