"""A proxy that outlives the service behind it, and can lose its replies or be cut."""

import ctypes
import socket
import struct
import threading
from contextlib import contextmanager, suppress

_SO_ATTACH_FILTER, _SO_DETACH_FILTER = 26, 27
# A socket filter of one instruction, "keep 0 bytes". It runs before TCP sees a packet.
_DROP = ctypes.create_string_buffer(struct.pack("HBBI", 0x06, 0, 0, 0))
_DROP_EVERYTHING = struct.pack("HP", 1, ctypes.addressof(_DROP))


class Link:
    def __init__(self, port):
        self._target = ("127.0.0.1", port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self.loses = lambda reply: False
        """Where this is true, the connection is broken in place of the reply."""
        self._sockets = {self._listener}
        self._whole = threading.Lock()
        threading.Thread(target=self._accept, daemon=True).start()

    @contextmanager
    def cut(self):
        """A partition: every packet is dropped, so neither end gets an ACK or a reset."""
        with self._whole:
            self._set_on_all(_SO_ATTACH_FILTER, _DROP_EVERYTHING)
            try:
                yield
            finally:
                self._set_on_all(_SO_DETACH_FILTER, 0)

    def _set_on_all(self, option, value):
        for end in self._sockets:
            end.setsockopt(socket.SOL_SOCKET, option, value)

    def _accept(self):
        with suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                threading.Thread(target=self._connect, args=(near,), daemon=True).start()

    def _connect(self, near):
        with near, suppress(OSError), socket.create_connection(self._target) as far:
            for end in (near, far):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            with self._whole:
                self._sockets |= {near, far}
            requests = threading.Thread(target=self._carry, args=(near, far, False), daemon=True)
            requests.start()
            self._carry(far, near, True)
            requests.join()
            with self._whole:
                self._sockets -= {near, far}

    def _carry(self, source, target, are_replies):
        with suppress(OSError):
            while data := source.recv(65536):
                if are_replies and self.loses(data):
                    break
                target.sendall(data)
        with self._whole:  # News of a broken connection does not cross a partition either.
            for end in (source, target):
                with suppress(OSError):
                    end.shutdown(socket.SHUT_RDWR)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
