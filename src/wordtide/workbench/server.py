"""Serving a study on this computer alone."""

import gc
import os
import secrets
import socket
import threading
import webbrowser

import uvicorn

from wordtide.errors import UserError
from wordtide.workbench.guard import Guard
from wordtide.workbench.routes import application
from wordtide.workbench.study import OpenStudy

HOST = "127.0.0.1"


def serve(config_file: str, port: int, opens_browser: bool) -> None:
    """Serves the workbench until it is interrupted. Port 0 is any free one."""
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        reason = os.strerror(error.errno or 0).lower()
        raise UserError(
            f"Port {port} cannot be used: {reason}. Choose another, or leave out --port."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or small answers wait 40 ms
    token = secrets.token_urlsafe(24)
    server, address = server_for(OpenStudy(config_file), listener, token), address_of(listener, token)
    print(f"{address}\nThat is the workbench of {config_file}. Press Ctrl+C here to close it.", flush=True)
    if opens_browser:
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    gc.set_threshold(20_000, 5, 5)  # unlike the other commands, this one lives to make garbage
    try:
        server.run([listener])
    except KeyboardInterrupt:
        print("\nThe workbench is closed. All that you kept and coded is saved.")


def address_of(listener: socket.socket, token: str) -> str:
    """The page's address."""
    return f"http://{HOST}:{listener.getsockname()[1]}/{token}/"


def server_for(study: OpenStudy, listener: socket.socket, token: str) -> uvicorn.Server:
    """The study's workbench behind its guard, ready to run on the listener."""
    app = Guard(application(study), listener.getsockname()[1], token)
    return uvicorn.Server(
        uvicorn.Config(app, log_level="error", ws="none", proxy_headers=False, timeout_graceful_shutdown=2)
    )
