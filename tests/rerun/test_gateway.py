"""What a network grant reaches, tried on loopback servers that each test starts. 127.0.0.2 stands for the public."""

import base64
import threading
import time
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from studies import approve_and_run, make_study, require_sandbox

from paperaudit.modules.core.records.plan import Grant
from paperaudit.modules.rerun.running import reach
from paperaudit.modules.rerun.running.indexes import index_access, network_access
from paperaudit.modules.rerun.running.shell import Shell
from paperaudit.modules.rerun.running.workspace import workspace

SIGNED = f"Basic {base64.b64encode(b'name:hidden-word').decode()}"
CLIENT = """
import http.client, os, socket, sys, urllib.request
def get(url): return urllib.request.urlopen(url).read().decode()
def tunnel(host):
    link = http.client.HTTPConnection(os.environ["https_proxy"].removeprefix("http://"))
    link.set_tunnel(host)
    link.request("GET", "/")
    return link.getresponse().read().decode()
def direct(host): return socket.create_connection(host.split(":"))
for call in sys.argv[1:]:
    try: print(eval(call))
    except OSError: print("refused")
"""


@pytest.fixture(autouse=True)
def surroundings(tmp_path, monkeypatch):
    require_sandbox()
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy", "UV_INDEX_URL", reach.HOSTS_VARIABLE):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))


@pytest.fixture
def serve():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.asked.append((self.path, self.headers["Authorization"] or self.headers["Proxy-Authorization"]))
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(b"hello")

        do_CONNECT = do_GET

        def log_message(self, *arguments):
            pass

    def start(address="127.0.0.1"):
        server = stack.enter_context(ThreadingHTTPServer((address, 0), Handler))
        server.asked, server.host = [], f"{address}:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        stack.callback(server.shutdown)
        return server

    with ExitStack() as stack:
        yield start


def inside(tmp_path, access, *calls):
    grant = Grant(minutes=2, memory_mb=1_000, disk_mb=100, output_mb=1, processes=50)
    with workspace() as space:
        space.code.mkdir()
        (space.code / "client.py").write_text(CLIENT)
        line = '"$BASE_PYTHON" client.py ' + " ".join(f'"{call}"' for call in calls)
        assert Shell(space, grant, time.monotonic() + 120).run(line, tmp_path / "log", access) is None
    return (tmp_path / "log").read_text().splitlines()


def every_way(server):
    return f"get('http://{server.host}/')", f"tunnel('{server.host}')", f"direct('{server.host}')"


def test_a_grant_reaches_public_addresses_and_not_this_machine(tmp_path, serve, monkeypatch):
    public, private = serve("127.0.0.2"), serve()
    monkeypatch.setattr(reach, "is_public", lambda address: address == "127.0.0.2")
    monkeypatch.setattr(reach, "_is_nearby", lambda address: False)
    by_name = f"get('http://localhost:{private.server_port}/')"
    answers = inside(tmp_path, index_access(), *every_way(public), *every_way(private), by_name)
    assert answers == ["hello", "hello", *["refused"] * 5]
    assert private.asked == []


def test_the_machines_own_network_is_private_even_with_public_addresses(tmp_path, serve, monkeypatch):
    monkeypatch.setattr(reach, "is_public", lambda address: True)
    assert inside(tmp_path, network_access(), *every_way(serve("127.0.0.2"))) == ["refused"] * 3


def test_an_index_is_reached_on_its_own_port_and_its_password_stays_outside(tmp_path, serve, monkeypatch):
    index, second, other = serve(), serve(), serve()
    monkeypatch.setenv("PIP_INDEX_URL", f"http://name:hidden-word@{index.host}/simple")
    (tmp_path / "uv").mkdir()
    (tmp_path / "uv/uv.toml").write_text(
        f'# was hidden-word\n[[index]]\nurl = "http://{second.host}/t/hidden-word/simple"\n'
    )
    calls = "get(os.environ['UV_INDEX_URL'])", f"get('http://{second.host}/t/-/a')", f"get('http://{other.host}/')"
    seen = "'hidden-word' in str(os.environ) + open('/etc/uv/uv.toml').read()"
    assert inside(tmp_path, index_access(), *calls, seen) == ["hello", "hello", "refused", "False"]
    assert (index.asked, second.asked) == ([("/simple", SIGNED)], [("/t/hidden-word/a", None)])
    assert inside(tmp_path, network_access(), f"get('http://{index.host}/')")[-1] == "refused"


def test_the_users_proxy_is_used_with_a_password_that_the_run_never_sees(tmp_path, serve, monkeypatch):
    proxy, mirror, private = serve(), serve(), serve()
    monkeypatch.setenv("http_proxy", f"http://name:hidden-word@{proxy.host}")
    monkeypatch.setenv(reach.HOSTS_VARIABLE, mirror.host)
    calls = f"get('http://{mirror.host}/')", f"get('http://{private.host}/')", "'hidden-word' in str(os.environ)"
    assert inside(tmp_path, network_access(), *calls) == ["hello", "refused", "False"]
    assert proxy.asked == [(f"http://{mirror.host}/", SIGNED)]


@pytest.mark.parametrize(
    ("grant", "asked"), [({}, []), ({"setup_network": True}, ["/?setup"]), ({"network": True}, ["/?run"])]
)
def test_the_network_is_there_only_where_granted(tmp_path, serve, monkeypatch, grant, asked):
    monkeypatch.setenv(reach.HOSTS_VARIABLE, (server := serve()).host)
    lines = [[f"python run.py \"get('http://{server.host}/?{name}')\""] for name in ("setup", "run")]
    study = make_study(tmp_path, CLIENT, {"setup": lines[0], "commands": lines[1]})
    assert approve_and_run(study, **grant).state == "ran"
    assert [path for path, _ in server.asked] == asked
