"""A running `paperaudit serve`, and its API."""

import signal
import subprocess
import time
from contextlib import contextmanager
from itertools import takewhile

import httpx
from commands import clean_environment, command_line, run


def until(probe, seconds=300):
    """The first true value of the probe."""
    deadline = time.monotonic() + seconds
    while not (value := probe()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.2)
    return value


class Server:
    def __init__(self, process, home, environment):
        self.process, self.environment = process, environment
        self.printed = list(takewhile(lambda line: not line.startswith("Stop with"), process.stdout))
        self.desks = dict(line.strip().removeprefix("Desk of ").split(": ") for line in self.printed[2:])
        self.address = self.printed[0].removeprefix("Dashboard: ").strip()
        assert self.address.startswith("http://127.0.0.1:"), self.printed
        self.secret = (home / "secret").read_text().strip()

    def api(self, path, method="POST", **body):
        """Prefect answers 503 while its database is busy. Its own client asks again, and so does this one."""
        auth, url = tuple(self.secret.split(":")), f"{self.address}/api/{path}"

        def answered():
            reply = httpx.request(method, url, json=body, auth=auth, trust_env=False, timeout=120)
            return reply.status_code != httpx.codes.SERVICE_UNAVAILABLE and reply

        reply = until(answered, seconds=60).raise_for_status()
        return reply.json() if reply.content else None

    def command(self, *arguments):
        return run(*arguments, env=self.environment)

    def runs(self, flow, **filters):
        return self.api("flow_runs/filter", flows={"name": {"any_": [flow]}}, flow_runs=filters)

    def start(self, deployment, **parameters):
        found = self.api(f"deployments/name/{deployment}", "GET")
        return self.api(f"deployments/{found['id']}/create_flow_run", parameters=parameters)

    def reached(self, flow_run, *types):
        """The run's state, once it is final or of one of these types."""

        def state():
            now = self.api(f"flow_runs/{flow_run['id']}", "GET")["state"]
            return now["type"] in ("COMPLETED", "FAILED", "CRASHED", "CANCELLED", *types) and now

        return until(state)

    def artifacts(self, flow_run):
        found = self.api("artifacts/filter", artifacts={"flow_run_id": {"any_": [flow_run["id"]]}})
        return {artifact["description"]: artifact["data"] for artifact in found}

    def stop(self):
        self.process.send_signal(signal.SIGTERM)
        return self.process.wait(120)


@contextmanager
def serving(home, *options, **variables):
    environment = clean_environment(home) | variables
    command = command_line("serve", "--port", 0, *options)
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield (server := Server(process, home, environment))
            server.stop()
        finally:
            process.kill()
