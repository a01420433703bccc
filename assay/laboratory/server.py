"""The lab's web server: its routes, and the guard that every request must pass."""

import asyncio
import secrets
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextvars import copy_context
from functools import partial
from importlib import resources
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError, validate_call
from starlette.applications import Starlette
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import (
    FileResponse,
    HTMLResponse,
    JSONResponse,
    PlainTextResponse,
    Response,
)
from starlette.routing import Mount, Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from assay.laboratory.session import STOPPED, Session
from assay.play.rendering import page_of
from sim.errors import AssayError
from sim.waiting import SPELL_SECONDS, start_call

PAGE = Path(__file__).with_name("page")
REPORT = Path(str(resources.files("analysis.report"))) / "templates"
ASSETS = {
    **{path.name: path for path in PAGE.glob("*.[cj]s*")},
    **{name: REPORT / name for name in ("scenes.js", "replays.css")},
    "plotly.js": Path(str(resources.files("plotly"))) / "package_data/plotly.min.js",
}
TYPES = {".js": "text/javascript", ".css": "text/css"}
SHARED_POLICY = "style-src 'self' 'unsafe-inline'; img-src data: blob:; frame-ancestors 'none'"
LAB_POLICY = f"default-src 'self'; {SHARED_POLICY}"
# Reports are single files with their scripts inside them, and may reach nothing else.
REPORT_POLICY = f"default-src 'none'; script-src 'unsafe-inline'; {SHARED_POLICY}"
HEADERS = {
    "Content-Security-Policy": LAB_POLICY,
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
LONGEST_WAIT, LARGEST_REQUEST = 20, 100_000  # in seconds, and in bytes

Endpoint = Callable[[Request], Awaitable[Response]]
# Begins a call, which then sets the future.
Starter = Callable[[Callable[[], Any], Future[Any]], None]
Caller = Callable[[Callable[[], Any]], Awaitable[Any]]


def application(session: Session, port: int, on_main_thread: Starter) -> tuple[ASGIApp, str]:
    """The lab's web application and its token.

    The page is at /?token=TOKEN, and all else is under /TOKEN/. Runs are kept `on_main_thread`,
    which is the only one that Ctrl-C interrupts.
    """
    token = secrets.token_urlsafe(24)

    async def page(_: Request) -> Response:
        index, play = ((PAGE / name).read_text("utf-8") for name in ("index.html", "play.html"))
        return HTMLResponse(index.replace("<!-- play.html -->", play).replace("TOKEN", token))

    async def asset(request: Request) -> Response:
        if path := ASSETS.get(request.path_params["name"]):
            return FileResponse(path, media_type=TYPES[path.suffix])
        return PlainTextResponse("There is no such file.", 404)

    async def state(request: Request) -> Response:
        """The lab's state, sent once it is newer than the version `after`, or after a wait."""
        known, end = request.query_params.get("after"), time.monotonic() + LONGEST_WAIT
        while (
            str(session.state["version"]) == known
            and time.monotonic() < end
            and not session.is_closing()
        ):
            await asyncio.sleep(0.015)
        return JSONResponse(session.state)

    async def call(work: Callable[[], Any], start: Starter = start_call) -> Any:
        """Do some work on another thread. The server does not wait for it in order to stop."""
        outcome: Future[Any] = Future()
        start(partial(copy_context().run, session.with_progress, work), outcome)
        awaited = asyncio.wrap_future(outcome)
        # An error that comes after the lab has stopped is not logged.
        awaited.add_done_callback(lambda done: done.cancelled() or done.exception())
        while not (await asyncio.wait([awaited], timeout=SPELL_SECONDS))[0]:
            if session.is_closing():
                raise AssayError(STOPPED)
        return awaited.result()

    keep = _post_endpoint(session.keep, partial(call, start=on_main_thread))
    routes = [
        Route("/keep", keep, methods=["POST"]),  # store the design as a run
        Route("/state", state),
        *(
            Route(f"/{name}", _post_endpoint(act, call), methods=["POST"])
            for name, act in _post_handlers(session).items()
        ),
        *(
            Route(f"/{name}", _get_endpoint(make, call))
            for name, make in _get_handlers(session).items()
        ),
        Route("/{name}", asset),
    ]
    return Guard(
        Starlette(routes=[Route("/", page), Mount(f"/{token}", routes=routes)]), port, token
    ), token


def _post_handlers(session: Session) -> dict[str, Callable[..., Any]]:
    """By route, what answers a POST. Each takes the request's JSON as keywords."""
    return {
        "edit": session.edit,
        "give-up": session.give_up,  # take back a value that is being typed
        "card-form": session.card_form,
        "add-card": session.add_card,
        "remove-card": session.remove_card,
        "put-back": session.put_back,
        "apply": session.apply,  # several edits as one
        "step": session.step,  # undo or redo
        "reset": session.reset,  # drop all edits
        "start-over": session.start_over,  # go back to what the lab was opened on
        "follow": session.follow,  # use the designer's files as they are now
        "pin": session.pin,
        "advise": session.advise,
        "runs": session.runs.listed,
        "reopen": session.reopen,
        **session.play_screen.actions(),
    }


def _get_handlers(session: Session) -> dict[str, Callable[..., Response]]:
    """By route, what answers a GET with a page or a file. Each takes the query as keywords."""

    def as_page(html: str) -> Response:
        return HTMLResponse(html, headers={"Content-Security-Policy": REPORT_POLICY})

    def report(runs: str) -> Response:
        return as_page(session.runs.report(TypeAdapter(list[int]).validate_python(runs.split(","))))

    def prototype(
        run: int | None = None, language: str = "en", backs: bool = False, card_size: str = "poker"
    ) -> Response:
        return as_page(session.prototype(run, language, backs, card_size))

    def rules() -> Response:
        return as_page(session.play_screen.rules_page())

    def replay(run: int, arm: int = 0, game: int = 0) -> Response:
        return as_page(page_of([session.runs.replay(run, arm, game)]))

    def files(run: int) -> Response:
        name = {"Content-Disposition": f'attachment; filename="run-{run}.zip"'}
        return Response(session.files(run), headers=name, media_type="application/zip")

    return {"report": report, "print": prototype, "rules": rules, "replay": replay, "files": files}


def _post_endpoint(act: Callable[..., Any], call: Caller) -> Endpoint:
    """An endpoint that checks a POST's JSON against a function's arguments, and calls it."""
    checked = validate_call(act)

    async def endpoint(request: Request) -> Response:
        try:
            arguments = await request.json()
        except ValueError:
            arguments = None
        if not isinstance(arguments, dict):
            return JSONResponse({"error": "The request is not a JSON object."}, 400)
        try:
            return JSONResponse(await call(lambda: checked(**arguments)))
        except (AssayError, ValidationError) as error:
            return JSONResponse({"error": _in_words(error)}, 400)

    return endpoint


def _get_endpoint(make: Callable[..., Response], call: Caller) -> Endpoint:
    """An endpoint that checks a GET's query against a function's arguments, and calls it."""
    checked = validate_call(make)

    async def endpoint(request: Request) -> Response:
        try:
            response: Response = await call(lambda: checked(**request.query_params))
            return response
        except (AssayError, ValidationError) as error:
            return PlainTextResponse(_in_words(error), 400)

    return endpoint


def _in_words(error: Exception) -> str:
    if isinstance(error, ValidationError):
        fault = error.errors()[0]
        return f"{' '.join(map(str, fault['loc']))}: {fault['msg']}."
    return str(error)


class Guard:
    """Refuses every request that is not from the lab's own page.

    Another site in the same browser must get nothing, even with a host name that resolves to this
    computer.
    """

    def __init__(self, app: ASGIApp, port: int, token: str) -> None:
        self._app, self._token = app, token
        self._hosts = [f"{name}:{port}" for name in ("127.0.0.1", "localhost")]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            for name, value in HEADERS.items() if message["type"] == "http.response.start" else ():
                MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        refusal = self._refusal(Request(scope))
        app = PlainTextResponse(refusal, 403) if refusal else self._app
        await app(scope, receive, send_with_headers)

    def _refusal(self, request: Request) -> str | None:
        headers, path = Headers(scope=request.scope), request.scope["path"]
        if headers.get("host") not in self._hosts:
            return "The lab answers only at 127.0.0.1 and localhost."
        if headers.get("origin") not in (None, f"http://{headers['host']}"):
            return "The lab answers only its own page."
        given = request.query_params.get("token", "") if path == "/" else path[1:].partition("/")[0]
        if not secrets.compare_digest(given.encode(), self._token.encode()):
            return "Open the whole address that `assay lab` printed, with its token."
        length = headers.get("content-length", "0")
        if "transfer-encoding" in headers or int(length) > LARGEST_REQUEST:
            return "That request is too large."
        return None
