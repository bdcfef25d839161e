"""The web application: one page, its answers, and nothing else."""

from __future__ import annotations

import asyncio
import ipaddress
import multiprocessing
import secrets
import signal
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import pebble
import watchfiles
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from ..api.effort import Effort
from ..report.page import LONGEST_QUESTION
from ..watch import is_game_file
from . import work

QUESTION_SECONDS = 10
_LOADING_SECONDS = 20  # on top of those, for a worker that has yet to read the game
_WORKERS = 4
_MOST_WAITING = 200
_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


class Site:
    def __init__(self, edition: work.Edition, folders: set[Path], effort: Effort) -> None:
        self._edition, self._folders = edition, folders
        # A worker cannot have workers of its own, and its progress has nowhere to show.
        self._effort = replace(effort, jobs=1, progress=None)
        self._name = "starting"
        self._html = work.notice("reading the rules", [], self._name)
        self._waiting = 0
        self._questions, self._pages = _pool(_WORKERS), _pool(1)

    def application(self, host: str) -> Starlette:
        routes = [
            Route("/", self._page),
            Route("/edition", self._which_edition),
            Route("/ask", self._ask),
            Route("/complete", self._complete),
        ]
        # Otherwise a web page could read a local server under a name of its own.
        names = ["localhost", "127.0.0.1", "[::1]", host] if _is_local(host) else ["*"]
        checks = [Middleware(TrustedHostMiddleware, allowed_hosts=names)]
        return Starlette(routes=routes, middleware=checks, lifespan=self._lifespan)

    @asynccontextmanager
    async def _lifespan(self, _: Starlette) -> AsyncIterator[None]:
        stop = asyncio.Event()
        watching = asyncio.create_task(self._watch(stop))
        try:
            yield
        finally:
            stop.set()
            await watching
            for pool in (self._questions, self._pages):
                pool.stop()
                pool.join()

    async def _watch(self, stop: asyncio.Event) -> None:
        making = asyncio.create_task(self._make_page())
        saves = watchfiles.awatch(
            *self._folders, watch_filter=is_game_file, recursive=False, stop_event=stop
        )
        async for _ in saves:
            making.cancel()
            making = asyncio.create_task(self._make_page())
        making.cancel()

    async def _make_page(self) -> None:
        edition = self._edition = replace(self._edition, name=secrets.token_hex(4))
        for analysed in (False,) if edition.players else (False, True):
            name = f"{edition.name}{'-analysed' * analysed}"
            job = self._pages.schedule(work.page, (edition, self._effort, analysed))
            try:
                self._html = await asyncio.wrap_future(job)
            except Exception as failure:  # a fault of ours, which would else leave a stale page
                self._html = work.notice("the page could not be made", [repr(failure)], name)
            self._name = name

    async def _page(self, _: Request) -> Response:
        return HTMLResponse(self._html, headers=_HEADERS)

    async def _which_edition(self, _: Request) -> Response:
        return _json({"edition": self._name})

    async def _ask(self, request: Request) -> Response:
        return await self._in_a_worker(request, work.answer, self._seconds)

    async def _complete(self, request: Request) -> Response:
        return await self._in_a_worker(request, work.complete)

    @property
    def _seconds(self) -> float:
        return min(QUESTION_SECONDS, self._effort.seconds or QUESTION_SECONDS)

    async def _in_a_worker(
        self, request: Request, task: Callable[..., dict[str, Any]], *more: object
    ) -> Response:
        text = request.query_params.get("q", "")
        if len(text) > LONGEST_QUESTION:
            return _json({"error": f"A question may have {LONGEST_QUESTION} characters."}, 413)
        if self._waiting >= _MOST_WAITING:
            return _json({"error": "Too many questions are waiting. Try again shortly."}, 503)
        arguments, limit = (self._edition, text, *more), self._seconds + _LOADING_SECONDS
        self._waiting += 1
        try:
            job = self._questions.schedule(task, arguments, timeout=limit)
            return _json(await asyncio.wrap_future(job))
        except (TimeoutError, pebble.ProcessExpired):
            return _json({"error": "That question takes too long to work out."}, 503)
        finally:
            self._waiting -= 1


def _pool(workers: int) -> Any:
    """Ctrl-C is for the server, which then stops its workers."""
    return pebble.ProcessPool(
        workers,
        initializer=signal.signal,
        initargs=(signal.SIGINT, signal.SIG_IGN),
        context=multiprocessing.get_context("spawn"),
    )


def _json(content: dict[str, Any], status: int = 200) -> Response:
    return JSONResponse(content, status, _HEADERS)


def _is_local(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"
