"""A chat endpoint on loopback, and batch answers, from a script. A script tests wiring, never quality."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Fault:
    status: int
    message: str = "try later"
    headers: dict = field(default_factory=dict)
    fields: dict = field(default_factory=dict)

    def body(self):
        return {"error": {"message": self.message} | self.fields}


@dataclass
class Raw:
    """A whole reply, as JSON or bytes."""

    body: object


@dataclass
class Cut:
    text: str


HANG = object()


def completion(answer):
    cut = isinstance(answer, Cut)
    text = answer.text if cut else answer if isinstance(answer, str) else json.dumps(answer)
    message = {"role": "assistant", "content": text}
    return {
        "id": "1",
        "object": "chat.completion",
        "model": "scripted",
        "choices": [{"index": 0, "message": message, "finish_reason": "length" if cut else "stop"}],
        "usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110},
    }


def prompt_of(body):
    content = body["messages"][-1]["content"]
    return content if isinstance(content, str) else content[0]["text"]


def empty_answer(body):
    """The least that the request's schema allows."""
    schema = body["response_format"]["json_schema"]["schema"]

    def least(part):
        if "$ref" in part:
            return least(schema["$defs"][part["$ref"].rpartition("/")[2]])
        if "enum" in part or "anyOf" in part:
            return part["enum"][0] if "enum" in part else least(part["anyOf"][-1])
        if part["type"] == "object":
            return {name: least(value) for name, value in part["properties"].items()}
        return {"array": [], "string": "", "boolean": False, "null": None}.get(part["type"], 0)

    return least(schema)


class ChatServer:
    """`script` maps a request's body to an answer, a Cut, a Fault, a Raw or HANG. `bodies` records the requests."""

    def __init__(self, script=empty_answer):
        self.script, self.bodies, self.paths, self._stopped = script, [], [], threading.Event()
        server = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                data = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                answer = server.respond(self.command, self.path, self.headers, data)
                if answer is HANG:
                    server._stopped.wait(120)
                    return
                fault = answer if isinstance(answer, Fault) else None
                body = fault.body() if fault else answer.body if isinstance(answer, Raw) else completion(answer)
                data = body if isinstance(body, bytes) else json.dumps(body).encode()
                self.send_response(fault.status if fault else 200)
                headers = {"Content-Type": "application/json", "Content-Length": str(len(data))}
                for name, value in (headers | (fault.headers if fault else {})).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(data)

            do_GET = do_DELETE = do_POST

            def log_message(self, *args):
                pass

        self._http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"

    def respond(self, method, path, headers, data):
        if method != "POST":
            return Fault(404)
        self.paths.append(path)
        self.bodies.append(body := json.loads(data))
        return self.script(body)

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._stopped.set()
        self._http.shutdown()
        self._http.server_close()


def in_turn(*answers):
    """A script that gives these in order, and then repeats the last."""
    waiting = list(answers)
    return lambda body: waiting.pop(0) if len(waiting) > 1 else waiting[0]


def waiting_requests(folder):
    return [
        json.loads(line) for file in sorted(folder.glob("requests*.jsonl")) for line in file.read_text().splitlines()
    ]


def answer_batch(folder, script=empty_answer):
    """Answers all that waits, and returns the roles that had asked."""
    rows = waiting_requests(folder)
    lines = [
        {"custom_id": row["custom_id"], "response": {"status_code": 200, "body": completion(script(row["body"]))}}
        for row in rows
    ]
    file = folder / f"answers-{len(list(folder.glob('answers*')))}.jsonl"
    file.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return sorted(row["custom_id"].partition("-")[0] for row in rows)
