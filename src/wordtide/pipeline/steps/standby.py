"""A process that imports the steps' libraries once, and forks for each task of a local run.

Importing numba, pandas or matplotlib takes longer than most tasks do. The standby does it on a spare core,
ahead of need. Where there is none, as in a cluster's job, a task runs in its own process.
"""

import gc
import os
import socket
import sys
from contextlib import suppress

ADDRESS = "WORDTIDE_STANDBY"
# Matrix products differ in their last bits with the number of threads. These must precede numpy's import.
ONE_THREAD = dict.fromkeys(
    ["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)

_started: list[object] = []


def start(tasks: list) -> None:
    """Starts a standby for these steps, in the order that they will run. It ends when this process does."""
    import subprocess
    import tempfile

    steps = list(dict.fromkeys(f"{task.step}={task.module}" for task in tasks))
    if _started or not steps:
        return
    address = os.path.join(tempfile.mkdtemp(prefix="wordtide-"), "standby")
    with socket.socket(socket.AF_UNIX) as listener, suppress(OSError):
        listener.bind(address)
        listener.listen(1024)
        command = [sys.executable, "-P", "-m", __name__, str(listener.fileno()), *steps]
        _started.append(subprocess.Popen(command, stdin=subprocess.PIPE, pass_fds=[listener.fileno()]))
        os.environ[ADDRESS] = address


def run_task(arguments: list[str]) -> int:
    """Has the standby run a task, or else runs it here. Returns an exit status."""
    with socket.socket(socket.AF_UNIX) as connection:
        if connection.connect_ex(os.environ.get(ADDRESS, os.devnull)):
            _prepare()
            return _perform(arguments)
        try:
            socket.send_fds(connection, [b"\0".join(map(os.fsencode, [os.getcwd(), *arguments]))], [2])
            status = connection.recv(1)
        except KeyboardInterrupt:
            return 130
    if not status:
        print("wordtide: a step was killed, perhaps for lack of memory. Try --cores 1.", file=sys.stderr)
    return int(status or 1)


def _prepare() -> None:
    os.environ.update(ONE_THREAD)
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # Arrow's own holds 25 MB more a process
    gc.set_threshold(200_000, 50, 100)  # imports make millions of objects, and no garbage


def _perform(arguments: list[str]) -> int:
    from wordtide.errors import reported
    from wordtide.pipeline.perform import perform_stamped

    try:
        with reported():
            perform_stamped(*arguments)
    except SystemExit as stop:
        if isinstance(stop.code, str):
            print(stop.code, file=sys.stderr)
        return 1
    return 0


def _serve(listener: socket.socket, steps: list[str]) -> None:
    import select
    import signal

    from wordtide.parallel import exit_after

    address = listener.getsockname()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    exit_after(lambda: _tidy_after_the_run(address))
    _prepare()
    modules = dict(step.split("=") for step in steps)
    steps, modules["publish"] = list(modules), "wordtide.pipeline.publish"
    # Reading keeps every core busy, so what follows counting is not imported until counting starts.
    early = steps.index("counts") + 1 if "counts" in steps else len(steps)
    ahead, later = steps[:early], steps[early:]
    if {"trends", "variants", "grammars"}.intersection(steps):
        (later or ahead).append("publish")
    while True:
        if ahead and not select.select([listener], [], [], 0)[0]:
            _warm(modules[ahead.pop(0)])
            continue
        connection, _ = listener.accept()
        message, (errors,), *_ = socket.recv_fds(connection, 1 << 16, 1)
        folder, *arguments = map(os.fsdecode, message.split(b"\0"))
        step = os.path.basename(arguments[0]).partition(".")[0]
        if step in ("counts", *later):
            ahead, later = ahead + later, []
        if step in ahead:
            ahead.remove(step)
            _warm(modules[step])
        gc.freeze()
        if os.fork() == 0:
            listener.close()
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            os.dup2(errors, 2)
            os.chdir(folder)
            _answer(connection, arguments)
        connection.close()
        os.close(errors)


def _tidy_after_the_run(address: str) -> None:
    os.read(0, 1)  # the run holds the other end of this pipe
    os.unlink(address)
    os.rmdir(os.path.dirname(address))


def _warm(step: str) -> None:
    from importlib import import_module

    with suppress(Exception):  # the task itself will meet the same error, and report it
        getattr(import_module(step), "warm", lambda: None)()


def _answer(connection: socket.socket, arguments: list[str]) -> None:
    """Runs a task in a fork, for no longer than the job that asked for it lives."""
    import traceback

    from wordtide.parallel import exit_after

    status = 1
    try:
        exit_after(lambda: connection.recv(1))
        status = _perform(arguments)
    except Exception:
        traceback.print_exc()
    finally:
        sys.stderr.flush()
        with suppress(OSError):
            connection.send(b"%d" % status)
        os._exit(status)


if __name__ == "__main__":
    _serve(socket.socket(fileno=int(sys.argv[1])), sys.argv[2:])
