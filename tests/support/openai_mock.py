"""A chat-completions server on loopback, for the real `openai` client to talk to."""

import json
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import NamedTuple


class Response(NamedTuple):
    status: int
    body: object
    headers: tuple = ()


def completion(content, finish="stop", **message):
    choice = {"message": {"role": "assistant", "content": content, **message}}
    return Response(200, {"choices": [choice | {"finish_reason": finish}]})


def error(status, message="no", headers=(), **fields):
    return Response(status, {"error": {"message": message, **fields}}, headers)


def asked_text(body):
    """The text in a request made by `restoration.llm.rewriting`."""
    return json.loads(body["messages"][-1]["content"])["text"]


def rewriting(function):
    """An `answer` that plays a model which applies `function` to each text."""
    return lambda body: completion(json.dumps({"text": function(asked_text(body))}))


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    wbufsize = -1

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.bodies.append(body)
        self.server.headers.append(dict(self.headers))
        known = self.path == "/v1/chat/completions"
        response = self.server.answer(body) if known else error(404)
        content = json.dumps(response.body).encode()
        self.send_response(response.status)
        self.send_header("Content-Type", "application/json")
        for name, value in (("Content-Length", len(content)), *response.headers):
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def handle(self):
        # A client that timed out, or was killed, has hung up.
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        pass


@contextmanager
def openai_mock(answer):
    """`answer` maps a request's body to a Response. The server keeps `bodies` and `headers`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.answer, server.bodies, server.headers = answer, [], []
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
