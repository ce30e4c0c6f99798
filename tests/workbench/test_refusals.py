import http.client
import json
import socket
import threading
from pathlib import Path

import pytest

from wordtide.workbench.cancelling import Cancelled
from wordtide.workbench.counted.held import HeldStreams

KEEP = json.dumps({"text": "steam"})


def test_strangers_and_other_files_are_refused(opened, letters, served, workspace):
    client = served(opened(letters))
    root, port = client.root, client.host.partition(":")[2]
    for path in ("", "main.js", "shared/chart.js", "results/corpus/documents.csv"):
        assert client.request(root + path)[0] == 200
        assert client.request(root + path, Host=f"localhost:{port}")[0] == 200
        for wrong in ("/", "/tokex/", "/token2/", "/toke/", "//token/", "/%C3%A9/"):
            assert client.request(wrong + path)[0] == 403
        for host in (f"example.org:{port}", "127.0.0.1", f"127.0.0.1.example.org:{port}", ""):
            assert client.request(root + path, Host=host)[0] == 403
    assert client.request("/api/keep", "POST", KEEP)[0] == 403
    for origin in ("http://example.org", "null", "http://127.0.0.1:1", f"https://{client.host}"):
        assert client.request(f"{root}api/keep", "POST", KEEP, Origin=origin)[0] == 403
    assert client.request(f"{root}api/keep")[0] != 200
    assert Path("study.yaml").read_text() == letters
    assert client.request(f"{root}api/keep", "POST", KEEP, Origin=f"http://{client.host}")[0] == 200
    assert "steam" in Path("study.yaml").read_text()

    workspace.write({"private.txt": "private", "results/notes.txt": "private"})
    Path("results/counts/periods.csv").unlink()
    Path("results/counts/periods.csv").symlink_to(private := Path("private.txt").resolve())
    outside = [
        "../private.txt",
        "%2e%2e/private.txt",
        "..%2fprivate.txt",
        str(private),
        f"{'../' * 20}{private}",
    ]
    inside = ["notes.txt", ".wordtide/plan.json", "counts/periods.csv", "corpus", "%00"]
    for path in [*(f"results/{name}" for name in outside + inside), "../server.py", "shared/../page.py"]:
        assert client.request(root + path)[0] == 404, path
    for path in outside:
        assert {client.request(root + folder + path)[0] for folder in ("", "shared/")} == {404}

    assert client.request(f"{root}api/rates", "POST", "{")[0] == 400
    assert client.request(f"{root}api/rates", "POST", '{"page": -1}')[0] == 400
    assert client.request(f"{root}api/nothing", "POST", "{}")[0] == 404


def test_a_slow_query_blocks_no_other_and_stops_when_it_is_dropped(opened, letters, served, monkeypatch):
    client, find = served(opened(letters)), HeldStreams.find
    has_begun, has_stopped = threading.Event(), threading.Event()

    def endless(streams, groups, *more):
        try:
            while groups == [["slow *"]]:
                has_begun.set()
                find(streams, [["the *"]])
        except Cancelled:
            has_stopped.set()
            raise
        return find(streams, groups, *more)

    monkeypatch.setattr(HeldStreams, "find", endless)
    waiting = http.client.HTTPConnection(client.host)
    waiting.request("POST", f"{client.root}api/rates", json.dumps({"text": "slow *"}))
    try:
        assert has_begun.wait(60)
        assert client.ask("rates", text="by steam")["curves"][0]["verdict"] == "fall"
        assert not has_stopped.is_set()
    finally:
        waiting.close()
    assert has_stopped.wait(60)


@pytest.mark.parametrize(
    ("study", "said"), [("study.yaml", "cannot be used"), ("none.yaml", "no config file")]
)
def test_the_command_names_a_taken_port_or_a_missing_config(workspace, letters, study, said):
    workspace.write({"study.yaml": letters})
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1] * (study == "study.yaml")
        assert said in workspace.command("serve", study, "--port", str(port), "--no-browser", ok=False)
