import http.client
import json
import socket
import threading
from urllib.parse import urlsplit

import pytest

from wordtide.workbench.runs import Runner
from wordtide.workbench.server import HOST, address_of, server_for
from wordtide.workbench.study import OpenStudy

CONFIG = """\
# Letters, for my thesis
corpus:
  path: texts   # beside this file
  fields: "{author}_{year}.txt"
  cluster: author
discoveries: false
trends:
  permutations: 99
  # terms: [railway]
"""


@pytest.fixture
def opened(workspace, monkeypatch):
    """opened(config) is a study that has been counted. Its reruns are only recorded, in `runs`."""

    def open_study(config, *steps):
        workspace.perform(config, *(steps or ("scan", "kinds", "terms")))
        return OpenStudy("study.yaml")

    open_study.runs = []
    monkeypatch.setattr(Runner, "start", lambda runner: open_study.runs.append(runner))
    return open_study


@pytest.fixture
def letters(workspace, drifting_texts):
    """The text of a config, whose corpus is in the workspace."""
    workspace.write(drifting_texts)
    return CONFIG


class Client:
    def __init__(self, address):
        self.address = address
        self.host, self.root = urlsplit(address)[1:3]

    def request(self, path, method="GET", body=None, **headers):
        """The status and the body. The path is sent just as it is given."""
        connection = http.client.HTTPConnection(self.host, timeout=60)
        connection.request(method, path, body, headers)
        response = connection.getresponse()
        return response.status, response.read()

    def ask(self, request, /, **question):
        return json.loads(self.request(f"{self.root}api/{request}", "POST", json.dumps(question))[1])


@pytest.fixture
def client_of():
    return Client


@pytest.fixture
def served(workspace):
    """served(study) is a client of its workbench, which runs in a thread of this process."""
    running = []

    def serve(study):
        listener = socket.create_server((HOST, 0))
        server = server_for(study, listener, "token")
        running.append((server, threading.Thread(target=server.run, args=([listener],))))
        running[-1][1].start()
        return Client(address_of(listener, "token"))

    yield serve
    for server, thread in running:
        server.should_exit = True
        thread.join()
