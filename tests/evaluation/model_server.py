"""An OpenAI-compatible endpoint on loopback, whose answers a test scripts."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

HANG_UP = object()
TASK = "review/bug_detection"
FINDING = ("flag_bug", '{"line_number": 22, "bug_category": "off_by_one"}')


@dataclass
class Raw:
    status: int
    body: str = '{"error": {"message": "no"}}'
    headers: dict = field(default_factory=lambda: {"retry-after-ms": "1"})


def reply(text=None, *calls, finish_reason="stop", **fields):
    message = {"role": "assistant", "content": text, **fields}
    if calls:
        message["tool_calls"] = [
            {"id": f"c{n}", "type": "function", "function": {"name": name, "arguments": arguments}}
            for n, (name, arguments) in enumerate(calls)
        ]
    completion = {
        "id": "1",
        "object": "chat.completion",
        "created": 1,
        "model": "mock",
        "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
        "usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110},
    }
    return Raw(200, json.dumps(completion))


def finds_one_bug(request):
    """Flags a real bug of review/bug_detection, and then stops calling tools."""
    if any(message["role"] == "assistant" for message in request["messages"]):
        return reply("That is all.")
    return reply(None, FINDING)


class ModelServer:
    """Answers from `script` while it lasts, and then with `player(request)`."""

    def __init__(self, *script, player=finds_one_bug):
        self.script, self.player = list(script), player
        self.requests, self.keys = [], set()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()


def _streamed(answer):
    chunk = json.loads(answer.body) | {"object": "chat.completion.chunk"}
    (choice,) = chunk["choices"]
    choice["delta"] = choice.pop("message")
    for index, call in enumerate(choice["delta"].get("tool_calls", ())):
        call["index"] = index
    events = f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n"
    return Raw(200, events, {"content-type": "text/event-stream"})


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_error(404)

    def do_POST(self):
        model = self.server.model
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        model.requests.append(request)
        model.keys.add(self.headers["authorization"])
        answer = model.script.pop(0) if model.script else model.player(request)
        if answer is HANG_UP:
            return
        if request.get("stream"):
            answer = _streamed(answer)
        self.send_response(answer.status)
        body = answer.body.encode()
        sizes = {"content-type": "application/json", "content-length": len(body)}
        for name, value in (sizes | answer.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass
