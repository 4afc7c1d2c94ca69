"""A judge on the loopback interface that speaks both providers' protocols."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

KEY = "sk-test-4f9c2b7e1d8a6035"


class Call(NamedTuple):
    path: str
    headers: dict
    body: dict

    @property
    def is_anthropic(self):
        return self.path.endswith("/messages")

    @property
    def system(self):
        return self.body["system"] if self.is_anthropic else self.body["messages"][0]["content"]

    def blocks(self, name):
        """The texts between the tags that the system message announces."""
        mark = re.search(r"tags end in (-\w+)", self.system)[1]
        return re.findall(f"<{name}{mark}>\n(.*?)\n</{name}{mark}>", self.body["messages"][-1]["content"], re.DOTALL)

    @property
    def answer(self):
        return self.blocks("answer")[0]


class Response(NamedTuple):
    status: int
    body: dict | str
    headers: dict | None = None


def says(call, text, stop=None, tokens=100, **message):
    if call.is_anthropic:
        content = [{"type": "thinking", "thinking": "Hmm.", "signature": ""}, {"type": "text", "text": text or ""}]
        usage = {"input_tokens": tokens, "output_tokens": 10}
        return Response(200, {"type": "message", "content": content, "stop_reason": stop or "end_turn", "usage": usage})
    choice = {"index": 0, "message": {"role": "assistant", "content": text, **message}, "finish_reason": stop or "stop"}
    return Response(200, {"choices": [choice], "usage": {"prompt_tokens": tokens, "completion_tokens": 10}})


def rules(call, verdict, reason="As the rubric says.", **options):
    return says(call, json.dumps({"reason": reason, "verdict": verdict}), **options)


def error(status, headers=None, **fields):
    return Response(status, {"type": "error", "error": {"message": "No.", **fields}}, headers)


def fails_rudeness(call):
    return rules(call, "fail", "It is rude.") if "rude" in call.answer else rules(call, "pass")


class JudgeServer(ThreadingHTTPServer):
    """Replies with what is `queued`, then with `respond(call)`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.calls = []
        self.queued = []
        self.respond = fails_rudeness

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()

    def environment(self):
        urls = {"OPENAI_BASE_URL": f"{self.url}/v1", "ANTHROPIC_BASE_URL": self.url}
        return urls | {"OPENAI_API_KEY": KEY, "ANTHROPIC_API_KEY": KEY}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        call = Call(self.path, {name.lower(): value for name, value in self.headers.items()}, body)
        self.server.calls.append(call)
        response = self.server.queued.pop(0) if self.server.queued else self.server.respond(call)
        if response is None:  # Hang up.
            return
        is_json = isinstance(response.body, dict)
        data = (json.dumps(response.body) if is_json else response.body).encode()
        self.send_response(response.status)
        self.send_header("content-type", "application/json" if is_json else "text/html")
        self.send_header("content-length", str(len(data)))
        for name, value in (response.headers or {}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass
