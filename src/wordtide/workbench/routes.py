"""What the page may ask for."""

import asyncio
import json
import os
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from importlib import import_module
from pathlib import Path
from threading import Event
from typing import Any

from pydantic import ValidationError
from pydantic_core import to_json
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from wordtide import layout
from wordtide.errors import UserError
from wordtide.pipeline.output_folder import results_in
from wordtide.workbench.cancelling import Cancelled, unwanted
from wordtide.workbench.question import Question
from wordtide.workbench.study import OpenStudy

HERE = Path(__file__).parent
LONGEST_REQUEST = 1_000_000  # bytes
# Each is a function of the study and a question, by its module. The page opens before those are imported.
ANSWERS = {
    "overview": "answers.overview",
    "contents": "answers.contents",
    "rates": "answers.rates",
    "shares": "answers.shares",
    "lines": "answers.lines",
    "passage": "answers.lines",
    "types": "answers.company",
    "collocates": "answers.company",
    "keep": "edits.keeping",
    "remove": "edits.keeping",
    "code": "edits.coding",
    "copy_coded": "edits.coding",
}
# The report brings its own scripts. The sandbox keeps them, and any other result's, from the workbench.
RESULTS_POLICY = {
    "Content-Security-Policy": "sandbox allow-scripts allow-forms allow-downloads allow-modals allow-popups"
}


def application(study: OpenStudy) -> Starlette:
    """The page, its questions, and the study's results. It needs a `Guard`."""

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        study.begin()
        yield
        study.close()

    app = Starlette(
        lifespan=lifespan,
        routes=[
            Route("/api/{name}", _answer, methods=["POST"]),
            Route("/lines.csv", _all_lines),
            Route("/results/{name:path}", _result),
            Mount("/shared", StaticFiles(directory=HERE.parent / "report" / "templates")),
            Mount("/", StaticFiles(directory=HERE / "page", html=True)),
        ],
    )
    app.state.study = study
    return app


async def _answer(request: Request) -> Response:
    """A user's mistake is an answer like any other, with an `error`."""
    name, study, body = request.path_params["name"], request.app.state.study, b""
    async for piece in request.stream():
        if len(body := body + piece) > LONGEST_REQUEST:
            raise HTTPException(413, f"A question is limited to {LONGEST_REQUEST:,} bytes.")
    if name not in (*ANSWERS, "status", "update"):
        raise HTTPException(404)
    question = _question(body or b"{}")

    def work() -> bytes:
        try:
            if name in ANSWERS:
                found = getattr(import_module(f"{__package__}.{ANSWERS[name]}"), name)(study, question)
            else:
                found = study.status() if name == "status" else study.update()
        except UserError as error:
            found = {"error": str(error)}
        except OSError as error:
            found = {"error": f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}"}
        except MemoryError:
            found = {"error": "There is not enough memory for that. Try a narrower query."}
        except Cancelled:
            found = {}
        return to_json(found, inf_nan_mode="null", fallback=lambda from_numpy: from_numpy.tolist())

    return Response(await _until_gone(request, work), media_type="application/json")


async def _until_gone(request: Request, work: Callable[[], Any]) -> Any:
    """Works in a thread of its own, which is told when the page closes the connection."""
    unwanted.set(gone := Event())
    watcher = asyncio.ensure_future(request.receive())  # after the body, all that can come is the end
    watcher.add_done_callback(lambda _: gone.set())
    try:
        return await run_in_threadpool(work)
    finally:
        watcher.cancel()


def _question(text: str | bytes) -> Question:
    try:
        return Question.model_validate_json(text)
    except ValidationError as error:
        raise HTTPException(400, json.dumps(error.errors(include_input=False), default=str)) from None


def _all_lines(request: Request) -> Response:
    from wordtide.workbench.answers.lines import all_lines

    try:
        pieces = all_lines(request.app.state.study, _question(request.query_params.get("question", "{}")))
    except UserError as error:
        return PlainTextResponse(str(error), 400)
    return StreamingResponse(pieces, media_type="text/csv", headers={"Content-Disposition": "attachment"})


def _result(request: Request) -> Response:
    """Only what a run wrote for the user, and not what has since been made a link to something else."""
    name, output = request.path_params["name"], request.app.state.study.plan.output.resolve()
    path = os.path.join(output, name)
    is_result = path in results_in(output) and not name.startswith(layout.PRIVATE) and not os.path.isabs(name)
    if not (is_result and os.path.realpath(path) == path and os.path.isfile(path)):
        raise HTTPException(
            404, "The study has no such result. If it is being updated, try again in a moment."
        )
    return FileResponse(path, headers=RESULTS_POLICY)
