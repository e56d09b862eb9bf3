"""Every command, through every interface."""

import io
import random
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple, TypeVar

import httpx

from bench import web
from bench.timing import Cost, command, seconds
from cli.catalogue import action_named
from cli.desk import Desk, Place
from cli.dispatch import execute
from cli.grammar import request_from
from cli.output import Output
from cli.words import split
from ledger import Campaign
from projections import audit, explanation, forecast, status, timeline
from projections.sessions import session_numbered
from projections.viewer import Viewer

T = TypeVar("T")
REPEAT = 3
_ANY_GAME = [
    *("roll 2d6+3", "hit Aster 1d4", "heal Aster 5", "rest 1d", "wait 1h", "set Aster xp+=1"),
    *("add character Foe --npc --count 4 --life 20", "rename Aster Astrid", "retire Elric"),
    *("ruling Aster lucky life=9", "note Nothing stirs"),
]
RECORDING = {
    "saint-seiya": [
        *_ANY_GAME,
        *("check Aster agilite", "repair Spare --by Aster", "sacrifice Aster Spare --force"),
        *("improve Spare cosmos --smith Aster", "withhold Spare --protection 1", "urn Spare"),
        *("wear Aster Spare", "unwear Spare", "add armour Another --structure 9 --protection 1"),
        "setting sacrifice_base=current",
    ],
    "excidium": [
        *_ANY_GAME,
        *("check Aster tir", "attack Aster Brune --skill tir --parry esquive --damage 1d6"),
        *(
            "treat Brune --by Aster",
            "stay-up Aster",
            "repair Spare --parts 1",
            "setting penalties=sum",
        ),
    ],
}
_SPARE = {
    "saint-seiya": "add armour Spare --structure 600 --protection 7",
    "excidium": "add character Spare --android robustesse=10",
}


def _readings(campaign: Campaign) -> dict[str, tuple[str, Callable[[], object]]]:
    """Each as a line, and as the calls that a Python program would make."""
    viewer, story = Viewer(campaign), campaign.story()
    middle = campaign.store.journal.entries(story.as_of // 2, story.as_of)
    entry = next(each for each in middle if each.outcome.rolls)
    n, span = entry.number, session_numbered(story, entry.session).entries
    everything = range(1, story.as_of + 1)
    readings: dict[str, tuple[str, Callable[[], object]]] = {
        "status": ("status", lambda: status.status(viewer)),
        "status --at N": (f"status --at {n}", lambda: status.status(viewer, n)),
        "log --last 20": (
            "log --last 20",
            lambda: [*timeline.log(viewer, story, everything, timeline.Filter(), 20)],
        ),
        "why N": (f"why {n}", lambda: explanation.why_entry(viewer, story, n)),
        "audit N": (f"audit {n}", lambda: audit.audit(viewer, story, n)),
        "forecast": ("forecast Aster", lambda: forecast.forecast(campaign, campaign["Aster"])),
    }
    if len(span) < 1000:
        moments = partial(timeline.as_corrected, story, span[0], span[-1])
        readings["replay S"] = (
            f"replay {entry.session}",
            lambda: [each.row(viewer) for each in moments()],
        )
    return readings


class Timed(NamedTuple):
    name: str
    process: Cost
    shell: float
    api: float
    web: float


@contextmanager
def _on_the_web(path: Path) -> Iterator[Callable[[str], None]]:
    with (
        web.serving(path) as links,
        httpx.Client(base_url=links["gm"], timeout=60, trust_env=False) as client,
    ):

        def type_in(line: str) -> None:
            reply = client.post("command", json={"line": line}).raise_for_status().json()
            assert not reply["status"], reply

        yield type_in


def quick(path: Path, game: str) -> Iterator[Timed]:
    desk = Desk(str(path), Output(io.StringIO()), Output(io.StringIO()), Place.SHELL)
    with closing(desk), _on_the_web(path) as on_the_web:
        campaign = desk.campaign
        for line in (_SPARE[game], "ruling Aster fit life=20", "ruling Brune fit life=20"):
            execute(desk, split(line))

        def timed(
            name: str, line: str, call: Callable[[], object], before: str = "", after: str = ""
        ) -> Timed:
            def runs(work: Callable[[], T]) -> Iterator[T]:
                for _run in range(REPEAT):
                    execute(desk, split(before or "status"))
                    yield work()
                    execute(desk, split(after or "status"))

            works = (partial(execute, desk, split(line)), call, partial(on_the_web, line))
            whole = sorted(runs(partial(command, path, line)))[REPEAT // 2]
            return Timed(name, whole, *(median(runs(partial(seconds, work))) for work in works))

        for name, (line, call) in _readings(campaign).items():
            yield timed(name, line, call)
        for line in RECORDING[game]:
            action = request_from(*action_named(desk, split(line))).action
            yield timed(action.verb(), line, partial(campaign.record, action), after="undo")
        yield timed("undo", "undo", campaign.undo, before="hit Aster 1")
        yield timed("redo", "redo", campaign.redo, after="undo")
        execute(desk, split("hit Aster 1"))
        last, hit = campaign.last, campaign.entry(campaign.last).outcome.action
        yield timed("amend", f"amend {last} hit Aster 1", partial(campaign.amend, last, hit))
        yield timed(
            "insert",
            f"insert {last} hit Aster 1",
            partial(campaign.insert, last, hit),
            after="undo",
        )


def long(path: Path, entries: int) -> Iterator[tuple[str, Cost]]:
    """The commands that read or write a whole campaign, where the interface is of no account."""
    folder, rng = path.parent, random.Random(1)
    lines = [
        "odds roll 2d6+3",
        "session end",
        "log",
        "log --grep ahead",
        "history Aster",
        "why Aster",
    ]
    lines += [
        "stats",
        "verify",
        "rebuild",
        *(f"export --format {each}" for each in ("jsonl", "csv", "md", "html")),
    ]
    for line in lines:
        yield line, command(path, line)
    sheet, copy, fresh = (folder / name for name in ("rolls.csv", "copy.db", "fresh.db"))
    faces = (rng.randint(1, 20) for _roll in range(entries))
    rows = (f"{n // 300},Roller {n % 7},1d20+2,{face},{face + 2}\n" for n, face in enumerate(faces))
    sheet.write_text("session,roller,formula,dice,total\n" + "".join(rows))
    yield "backup", command(path, f"backup {copy}")
    copy.unlink()
    yield "import, as many rolls", command(fresh, f"import {sheet}")
    yield "stats, of those", command(fresh, "stats")
    yield "run, as many lines", command(fresh, "run -", "roll 1d20+2\n" * entries)
    fresh.unlink()
    yield "undo of an early hit", command(path, f"undo {_first_hit(path)} --cascade")


def _first_hit(path: Path) -> int:
    with Campaign.open(path) as campaign:
        story = campaign.story()
        early = campaign.store.journal.entries(1, campaign.last)
        return next(
            e.number
            for e in early
            if e.outcome.action.verb() == "hit" and not story.undone_by(e.number)
        )
