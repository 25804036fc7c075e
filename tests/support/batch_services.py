"""The batch endpoints of OpenAI and Anthropic on loopback, in the shapes of their SDKs' types."""

import json
from email import message_from_bytes
from itertools import count
from urllib.parse import parse_qs, urlsplit

from chat import ChatServer, Fault, Raw, completion, empty_answer

EXPIRED = object()
_WHEN = "2026-01-01T00:00:00Z"


class BatchService(ChatServer):
    """`script` maps a row's body to an answer, a Fault or EXPIRED. A batch ends when it is first asked about.

    `on_create` is called once a batch exists, before its maker is told, and may return a Fault to tell instead.
    `sent` has the ids of each batch that was run. `held` is what the provider still stores.
    """

    def __init__(self, script=None, on_create=lambda: None, queue_rows=None):
        super().__init__()
        self.script, self.on_create, self.queue_rows = script or self.least, on_create, queue_rows
        self.sent, self.held, self.batches, self._ids = [], {}, {}, count(1)

    def respond(self, method, path, headers, data):
        url = urlsplit(path)
        try:
            return self.route(method, url.path.split("/")[2:], parse_qs(url.query), headers, data)
        except KeyError:
            return Fault(404, "No such object")

    def page(self, items, query):
        items = items[::-1][: int(query.get("limit", [100])[0])]
        return Raw({"object": "list", "data": items, "has_more": False, "first_id": None, "last_id": None})


class OpenAIBatches(BatchService):
    name = "openai/gpt-6.1-sol"
    least = staticmethod(empty_answer)

    def route(self, method, parts, query, headers, data):
        match method, parts:
            case "POST", ["files"]:
                form = message_from_bytes(f"Content-Type: {headers['Content-Type']}\r\n\r\n".encode() + data)
                (file,) = (part for part in form.get_payload() if part.get_filename())
                return Raw(self.store(file.get_filename(), file.get_payload(decode=True)))
            case "GET", ["files"]:
                return self.page([about for about, _ in self.held.values()], query)
            case "GET", ["files", name, "content"]:
                return Raw(self.held[name][1])
            case "DELETE", ["files", name]:
                del self.held[name]
                return Raw({"id": name, "object": "file", "deleted": True})
            case "POST", ["batches"]:
                name = f"batch_{next(self._ids)}"
                self.batches[name] = json.loads(data) | {"id": name, "object": "batch", "status": "validating"}
                return self.on_create() or Raw(self.batches[name])
            case "GET", ["batches"]:
                return self.page(list(self.batches.values()), query)
            case "GET", ["batches", name]:
                return Raw(self.run(self.batches[name]))

    def store(self, filename, content):
        about = {"id": f"file-{next(self._ids)}", "object": "file", "filename": filename, "bytes": len(content)}
        self.held[about["id"]] = about, content
        return about

    def run(self, batch):
        if batch["status"] != "validating":
            return batch
        rows = [json.loads(line) for line in self.held[batch["input_file_id"]][1].splitlines()]
        if self.queue_rows and len(rows) > self.queue_rows:
            message = "Enqueued token limit reached for gpt in organization org-x. Limit: 2,000,000 enqueued tokens."
            batch.update(status="failed", errors={"data": [{"code": "token_limit_exceeded", "message": message}]})
            return batch
        self.sent.append([row["custom_id"] for row in rows])
        files, batch["status"] = {}, "completed"
        for row in reversed(rows):
            answer, result = self.script(row["body"]), {"custom_id": row["custom_id"], "response": None, "error": None}
            if answer is EXPIRED:
                batch["status"], result["error"] = "expired", {"code": "batch_expired", "message": "It expired."}
            elif isinstance(answer, Fault):
                result["response"] = {"status_code": answer.status, "body": answer.body()}
            else:
                result["response"] = {"status_code": 200, "body": completion(answer)}
            kind = "error_file_id" if answer is EXPIRED or isinstance(answer, Fault) else "output_file_id"
            files[kind] = files.get(kind, b"") + json.dumps(result).encode() + b"\n"
        batch.update({kind: self.store("output.jsonl", content)["id"] for kind, content in files.items()})
        return batch


class AnthropicBatches(BatchService):
    name = "anthropic/claude-sonnet-5-5"

    @staticmethod
    def least(params):
        return empty_answer({"response_format": {"json_schema": params["output_config"]["format"]}})

    def route(self, method, parts, query, headers, data):
        match method, parts[2:]:
            case "POST", []:
                return self.on_create_with(json.loads(data)["requests"])
            case "GET", []:
                return self.page(list(self.batches.values()), query)
            case "GET", [name]:
                self.batches[name].update(processing_status="ended", results_url=f"{self.url}/x/x/{name}/results")
                return Raw(self.batches[name])
            case "GET", [name, "results"]:
                return Raw(b"".join(json.dumps(row).encode() + b"\n" for row in self.held[name]))
            case "DELETE", [name]:
                del self.held[name], self.batches[name]
                return Raw({"id": name, "type": "message_batch_deleted"})

    def on_create_with(self, requests):
        batch = self.add(requests)
        return self.on_create() or Raw(batch)

    def add(self, requests):
        name = f"msgbatch_{next(self._ids)}"
        self.sent.append([row["custom_id"] for row in requests])
        self.held[name] = [{"custom_id": row["custom_id"], "result": self.result(row["params"])} for row in requests]
        counts = {"processing": len(requests), "succeeded": 0, "errored": 0, "canceled": 0, "expired": 0}
        self.batches[name] = {"id": name, "type": "message_batch", "processing_status": "in_progress"}
        self.batches[name] |= {"request_counts": counts, "created_at": _WHEN, "expires_at": _WHEN}
        return self.batches[name]

    def result(self, params):
        answer = self.script(params)
        if answer is EXPIRED:
            return {"type": "expired"}
        if isinstance(answer, Fault):
            kind = "invalid_request_error" if answer.status == 400 else "api_error"
            return {"type": "errored", "error": {"type": "error", "error": {"type": kind, "message": answer.message}}}
        return {"type": "succeeded", "message": anthropic_message(answer)}


def anthropic_message(answer, stop_reason="end_turn", **usage):
    uncached = {"cache_read_input_tokens": 0, "cache_creation_input_tokens": 0}
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": "scripted",
        "content": [{"type": "text", "text": json.dumps(answer)}] if answer else [],
        "stop_reason": stop_reason,
        "usage": {"input_tokens": 100, "output_tokens": 10} | uncached | usage,
    }
