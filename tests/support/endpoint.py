"""A stand-in for a model's API on loopback, which answers from a script."""

import json
import threading
import uuid
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

INPUT_TOKENS, OUTPUT_TOKENS = 10, 5


@dataclass(frozen=True)
class ToolCall:
    name: str
    input: dict


@dataclass(frozen=True)
class Raw:
    """An HTTP response as it is, for failures and for other protocols than Messages."""

    status: int
    body: dict | str
    headers: dict = field(default_factory=dict)


def stopping(reason):
    """A streamed answer that ends early."""
    return _streamed(_message("{", "any") | {"stop_reason": reason})


def texts_in(value):
    """Every string in a request, or in a part of one."""
    if isinstance(value, str):
        return [value]
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [text for part in parts for text in texts_in(part)]


def in_order(replies):
    """A script for Claude Code: requests without tools are its own chores, and take no reply."""
    waiting = list(replies)
    return lambda request: waiting.pop(0) if waiting and request.get("tools") else "ok"


class Endpoint(ThreadingHTTPServer):
    """`with Endpoint(script) as endpoint:` serves at `endpoint.url`.

    The script takes a request's JSON and returns text, a `ToolCall` or a `Raw` response.
    """

    def __init__(self, script, listener=None):
        super().__init__(("127.0.0.1", 0), _Handler, bind_and_activate=listener is None)
        if listener is not None:
            self.socket.close()
            self.socket = listener
        self.url = f"http://127.0.0.1:{self.socket.getsockname()[1]}"
        self.script, self.requests, self.headers, self.errors = script, [], [], []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()
        if self.errors:
            raise self.errors[0]

    def reply_to(self, request, headers):
        self.requests.append(request)
        self.headers.append({name.lower(): value for name, value in headers.items()})
        try:
            return self.script(request)
        except Exception as error:  # it must fail the test, not only this thread
            self.errors.append(error)
            return Raw(400, f"the script failed: {error!r}")


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path.split("?")[0].endswith(("/messages", "/chat/completions")):
            reply = self.server.reply_to(request, self.headers)
        else:
            reply = Raw(404, "no such path")
        if not isinstance(reply, Raw):
            message = _message(reply, request["model"])
            reply = _streamed(message) if request.get("stream") else Raw(200, message)
        body = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
        headers = {"Content-Type": "application/json", "Content-Length": len(body)}
        with suppress(ConnectionError):  # the client may have given up waiting
            self.send_response(reply.status)
            for name, value in (headers | reply.headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


def _message(reply, model):
    serial, calls = uuid.uuid4().hex, isinstance(reply, ToolCall)
    if calls:
        block = {"type": "tool_use", "id": f"toolu_{serial}", **vars(reply)}
    else:
        block = {"type": "text", "text": reply}
    return {
        "type": "message",
        "id": f"msg_{serial}",
        "role": "assistant",
        "model": model,
        "content": [block],
        "stop_reason": "tool_use" if calls else "end_turn",
        "usage": {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS},
    }


def _streamed(message):
    """The same message as server-sent events: an empty shell, then what fills it."""
    [block] = message["content"]
    if block["type"] == "text":
        shell, filling = {"text": ""}, {"type": "text_delta", "text": block["text"]}
    else:
        shell = {"input": {}}
        filling = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
    ending = {"delta": {"stop_reason": message["stop_reason"]}, "usage": message["usage"]}
    events = {
        "message_start": {"message": message | {"content": [], "stop_reason": None}},
        "content_block_start": {"index": 0, "content_block": block | shell},
        "content_block_delta": {"index": 0, "delta": filling},
        "content_block_stop": {"index": 0},
        "message_delta": ending,
        "message_stop": {},
    }
    body = "".join(
        f"event: {name}\ndata: {json.dumps({'type': name, **data})}\n\n"
        for name, data in events.items()
    )
    return Raw(200, body, {"Content-Type": "text/event-stream"})
