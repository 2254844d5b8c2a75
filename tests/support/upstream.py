"""A scripted HTTP server on loopback that records what it is sent."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Received:
    method: str
    target: str
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Answer:
    status: int = 200
    body: bytes = b"{}"
    headers: dict = field(default_factory=lambda: {"content-type": "application/json"})


def json_answer(value, status=200, headers=()):
    return Answer(status, json.dumps(value).encode(), {"content-type": "application/json", **dict(headers)})


class Upstream(ThreadingHTTPServer):
    """Use as a context manager. `answer` maps a `Received` to an `Answer`, or to a function that gets the socket."""

    daemon_threads = True
    request_queue_size = 1024

    def __init__(self, answer=lambda request: Answer(), port=0):
        super().__init__(("127.0.0.1", port), _Handler)
        self.answer = answer
        self.received = []
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def __getattr__(self, name):
        if name.startswith("do_"):
            return self._serve
        raise AttributeError(name)

    def handle(self):
        try:
            super().handle()
        except OSError:  # The gateway hangs up after a time-out or an oversized reply.
            self.close_connection = True

    def _serve(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        target = self.requestline.split(" ")[1]
        request = Received(self.command, target, {key.lower(): value for key, value in self.headers.items()}, body)
        self.server.received.append(request)
        answer = self.server.answer(request)
        if callable(answer):
            self.close_connection = True
            answer(self.connection)
            return
        self.send_response(answer.status)
        for name, value in (answer.headers | {"content-length": str(len(answer.body))}).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(answer.body)

    def log_message(self, *args):
        pass
