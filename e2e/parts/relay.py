"""A TCP relay whose open connections can fall silent, as they do when a server fails over."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer


class Relay(ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, target: int) -> None:
        super().__init__(("127.0.0.1", 0), Connection)
        self.target, self.port = target, self.server_address[1]
        self.trigger: bytes | None = None
        self.silences = 0

    def silence_after(self, piece: bytes) -> None:
        """Once these bytes pass, no connection that is open then carries anything more. New ones do."""
        self.trigger = piece

    def has_fallen_silent(self) -> bool:
        return self.silences > 0

    def carry(self, source: socket.socket, sink: socket.socket, silences: int) -> None:
        with suppress(OSError):
            while data := source.recv(1 << 16):
                if self.trigger and self.trigger in data:
                    self.trigger, self.silences = None, self.silences + 1
                if self.silences == silences:
                    sink.sendall(data)
            if self.silences == silences:
                sink.shutdown(socket.SHUT_WR)


class Connection(BaseRequestHandler):
    server: Relay

    def handle(self) -> None:
        with socket.create_connection(("127.0.0.1", self.server.target)) as behind:
            back = (behind, self.request, self.server.silences)
            threading.Thread(target=self.server.carry, args=back, daemon=True).start()
            self.server.carry(self.request, behind, self.server.silences)


@contextmanager
def relay(target: int) -> Iterator[Relay]:
    with Relay(target) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
