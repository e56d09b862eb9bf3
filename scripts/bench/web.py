"""How quickly `campaign serve` answers, measured on a real server process over loopback."""

import asyncio
import json
import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any

import httpx

from bench.timing import Cost, megabytes_under, seconds
from ledger import Campaign
from ledger.actions.table import Note

REPEATS = 25
MOST_SECONDS = 30
PAUSE_SECONDS = 0.02  # between the entries of `fan_out`


@contextmanager
def serving(path: Path | str) -> Iterator[dict[str, Any]]:
    """The links of a server on a free port, which stops as on Ctrl-C."""
    words = ["--file", str(path), "--json", "serve", "--port", "0"]
    with subprocess.Popen([sys.executable, "-m", "cli", *words], stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            yield json.loads(server.stdout.readline())
        finally:
            server.send_signal(signal.SIGINT)
            try:
                server.wait(MOST_SECONDS)
            finally:
                server.kill()


def gm_client(links: dict[str, Any]) -> httpx.Client:
    return httpx.Client(base_url=links["gm"], timeout=MOST_SECONDS, trust_env=False)


def _load_first_page(client: httpx.Client) -> None:
    """The document, its outline and its first reel: all that the GM's page needs to be drawn."""
    for address in ("", "outline", "reel"):
        client.get(address).raise_for_status()


def first_page_seconds(path: Path | str) -> float:
    with serving(path) as links, gm_client(links) as client:
        return median(seconds(lambda: _load_first_page(client)) for _run in range(REPEATS))


def start_up(path: Path) -> Cost:
    start = perf_counter()
    with serving(path) as links, gm_client(links) as client:
        _load_first_page(client)
        return Cost(perf_counter() - start, megabytes_under(os.getpid()))


def fan_out(path: Path | str, pages: int = 50, entries: int = 100) -> dict[str, Any]:
    """Record notes from outside the server, while pages listen. The notes stay in the campaign."""
    with serving(path) as links, Campaign.open(path) as campaign:
        urls = [links["gm"], links["table"], *links["players"].values()]
        streams = [f"{urls[page % len(urls)]}stream?after={campaign.last}" for page in range(pages)]
        written, heard = asyncio.run(_broadcast(campaign, streams, entries))
    delays = [time - written[entry] for page in heard for entry, time in page]
    return {
        "pages": pages,
        "entries": entries,
        "all_in_order": all([entry for entry, _time in page] == [*written] for page in heard),
        "worst_delay_seconds": max(delays, default=float("inf")),
    }


async def _broadcast(
    campaign: Campaign, streams: list[str], entries: int
) -> tuple[dict[int, float], list[list[tuple[int, float]]]]:
    written: dict[int, float] = {}
    heard: list[list[tuple[int, float]]] = [[] for _stream in streams]

    async def listen(response: httpx.Response, page: list[tuple[int, float]]) -> None:
        async for line in response.aiter_lines():
            if line.startswith("id: "):
                page.append((int(line[4:]), perf_counter()))
            if len(page) == entries:
                return

    limits = httpx.Limits(max_connections=len(streams))
    async with AsyncExitStack() as stack:
        client = httpx.AsyncClient(limits=limits, timeout=MOST_SECONDS, trust_env=False)
        await stack.enter_async_context(client)
        responses = [await stack.enter_async_context(client.stream("GET", url)) for url in streams]
        tasks = [asyncio.create_task(listen(*each)) for each in zip(responses, heard, strict=True)]
        for count in range(entries):
            recorded = await asyncio.to_thread(campaign.record, Note(text=f"Beat {count}"))
            written[recorded.entry.number] = perf_counter()
            await asyncio.sleep(PAUSE_SECONDS)
        await asyncio.wait(tasks, timeout=MOST_SECONDS)
    return written, heard
