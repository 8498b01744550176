"""A TCP relay on loopback that can go silent, as a network that drops packets does."""

import contextlib
import socket
import threading


class Relay:
    def __init__(self, target_port):
        self._target = ("127.0.0.1", target_port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self._sockets = [self._listener]
        # Connections made before this many were, carry nothing more.
        self._dead_before = 0

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        for each in self._sockets:
            with contextlib.suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()

    def silence(self, *, new_connections_too=True):
        self._dead_before = float("inf") if new_connections_too else len(self._sockets)

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                far, number = socket.create_connection(self._target), len(self._sockets)
                self._sockets += [near, far]
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=self._pump, args=(*ends, number), daemon=True).start()

    def _pump(self, source, sink, number):
        with contextlib.suppress(OSError):
            while data := source.recv(65536):
                if number >= self._dead_before:
                    sink.sendall(data)
            if number >= self._dead_before:
                sink.shutdown(socket.SHUT_WR)
