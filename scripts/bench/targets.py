"""The speed targets, each as a ratio to a peer that is measured in the same run."""

import random
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

import d20

from bench import web
from bench.campaigns import Campaigns
from bench.peers import IMPORT_FLOOR, Stock
from bench.timing import best, command, medians, process, seconds
from cli.completing import completions
from cli.desk import Desk
from cli.output import Output
from ledger import Campaign
from ledger.actions import ChangeSettings
from ledger.dice.notation import parse
from ledger.dice.seeds import OPEN, SeededDice, new_seed
from ledger.store.codec import events_in
from ledger.store.journal import own_events
from ledger.world import World
from projections.verify.campaign import verify
from projections.verify.links import verify_chain

SMALL, LARGE = 1000, 100_000
APPENDS = 1000
REPEAT = 11
_HARMLESS_RULES = {"saint-seiya": "structure_per_protection=1", "excidium": "damage=1d6"}


class Result(NamedTuple):
    work: str
    measured: str
    ratio: float
    at_least: float = 0.0
    at_most: float = float("inf")


class Peers(NamedTuple):
    replay: float  # seconds for LARGE events
    tuned: float


def measure_peers(folder: Path) -> Peers:
    with closing(Stock(folder / "stock.db")) as stock:
        stock.fill(LARGE)
        return Peers(best(stock.replay), best(stock.tuned_replay))


def bulk(campaigns: Campaigns, game: str, peers: Peers) -> Iterator[Result]:
    path = campaigns.copy(game, LARGE)
    with Campaign.open(path) as campaign:
        store, last = campaign.store, campaign.last
        events = sum(
            len(events_in(n, own_events(stored)))
            for n, _kind, stored in store.journal.rows(1, last)
        )
        fold = best(lambda: store.journal.fold(World(), 1, last))
        rates = f"{events / fold:,.0f} events/s, {last / fold:,.0f} entries/s"
        yield Result("Fold, against stock", rates, events / fold * peers.replay / LARGE, at_least=5)
        yield Result("Fold, against tuned", rates, events / fold * peers.tuned / LARGE, at_least=2)
        chain = best(lambda: verify_chain(store, 1, last))
        yield Result(
            "Verify the chain, against stock", f"{chain:.2f} s", peers.replay / chain, at_least=4
        )
        whole = best(lambda: verify(store, location=str(path)), 2)
        yield Result(
            "Verify everything, against stock", f"{whole:.2f} s", peers.replay / whole, at_least=1
        )
        # Experience is never spent here, so the difference lasts to the very last entry.
        action = campaign.entry(2).outcome.action
        amended = action.model_copy(update={"traits": [*vars(action)["traits"], "xp=7"]})
        oldest = best(lambda: campaign.amend(2, amended, dry_run=True), 2)
        yield Result(
            "Amend the oldest entry, time over stock's",
            f"{oldest:.2f} s",
            oldest / peers.replay,
            at_most=1.5,
        )
        # The worst case: a house rule bears on every action, so each is decided again.
        rule = ChangeSettings(changes=[_HARMLESS_RULES[game]])
        worst = best(lambda: campaign.insert(2, rule, dry_run=True), 2)
        yield Result(
            "Insert a house rule at the start, time over stock's",
            f"{worst:.2f} s",
            worst / peers.replay,
            at_most=1.5,
        )


def _reading_lines(path: Path) -> dict[str, str]:
    with Campaign.open(path) as campaign:
        middle = campaign.store.journal.entries(campaign.last // 2, campaign.last)
        rolled = next(entry for entry in middle if entry.outcome.rolls)
    return {
        "status": "status",
        "log --last 20": "log --last 20",
        "audit N": f"audit {rolled.number}",
        "status --at N": f"status --at {rolled.number}",
        "replay S": f"replay {rolled.session}",
    }


def _timers(path: Path) -> dict[str, Callable[[], float]]:
    def run(line: str) -> float:
        return command(path, line).seconds

    def undo_further_back() -> float:
        with Campaign.open(path) as campaign:
            for _entry in range(50):
                campaign.record(
                    campaign.game.verbs["hit"].model_validate({"targets": ["Aster"], "amount": "0"})
                )
            last = campaign.last
        return run(f"undo {last - 49}")

    lines = {"hit": "hit Aster 1d4", "undo": "undo", **_reading_lines(path)}
    return {name: partial(run, line) for name, line in lines.items()} | {
        "undo N, 50 back": undo_further_back
    }


def whole_commands(campaigns: Campaigns, game: str) -> Iterator[Result]:
    small, large = (_timers(campaigns.copy(game, size)) for size in (SMALL, LARGE))
    floor_timer = lambda: process([sys.executable, "-c", IMPORT_FLOOR]).seconds  # noqa: E731
    floor, *times = medians([floor_timer, *small.values(), *large.values()], REPEAT)
    for name, few, many in zip(small, times, times[len(small) :], strict=False):
        if name in ("hit", "status", "undo"):
            measured = f"{few * 1000:.0f} ms; floor {floor * 1000:.0f} ms"
            yield Result(f"`{name}`, over the import floor", measured, few / floor, at_most=1.4)
        yield Result(
            f"`{name}`, 100,000 entries over 1,000",
            f"{many * 1000:.0f} ms",
            many / few,
            at_most=1.2,
        )


def single_actions(campaigns: Campaigns, game: str) -> Iterator[Result]:
    path = campaigns.copy(game, SMALL)
    script = "hit Aster 1d4\nheal Aster 9\n" * (APPENDS // 2)
    with (
        closing(Stock(campaigns.scratch / f"single-{game}.db")) as stock,
        Campaign.open(path) as campaign,
    ):
        pair = [
            campaign.game.verbs[verb].model_validate({"targets": ["Aster"], "amount": amount})
            for verb, amount in (("hit", "1d4"), ("heal", "9"))
        ]
        peer, api, shell = medians(
            [
                lambda: seconds(lambda: [stock.append_one() for _event in range(APPENDS)]),
                lambda: seconds(lambda: [campaign.record(each) for each in pair * (APPENDS // 2)]),
                lambda: command(path, "shell", script).seconds - command(path, "shell").seconds,
            ],
            repeat=5,
        )
    for name, time in (("API", api), ("shell", shell)):
        measured = f"{APPENDS / time:,.0f}/s; stock {APPENDS / peer:,.0f}/s"
        yield Result(
            f"A durable action in the {name}, against stock", measured, peer / time, at_least=0.5
        )


def interactive(campaigns: Campaigns, game: str) -> Iterator[Result]:
    paths = [campaigns.copy(game, size) for size in (SMALL, LARGE)]
    desks = [Desk(str(path), Output(sys.stdout), Output(sys.stderr)) for path in paths]

    def complete(desk: Desk) -> float:
        return seconds(
            lambda: [completions(desk, line) for line in ("hit A", "check Aster ", "undo ")]
        )

    few, many = medians([partial(complete, desk) for desk in desks], 51)
    for desk in desks:
        desk.close()
    yield Result(
        "Completion, 100,000 entries over 1,000", f"{many * 1000:.1f} ms", many / few, at_most=1.2
    )
    few, many = medians([partial(web.first_page_seconds, path) for path in paths], 3)
    yield Result(
        "First web page, 100,000 entries over 1,000",
        f"{many * 1000:.1f} ms",
        many / few,
        at_most=1.2,
    )


def dice(formulas: Sequence[str]) -> Result:
    rng = random.Random(1)
    shapes = ["1d20+{}"] * 6 + ["1d20", "2d6", "{}d8", "2d20kh1+{}", "2d20kl1+{}", "1d8+{}d6"]
    formulas = formulas or [rng.choice(shapes).format(rng.randint(1, 9)) for _roll in range(3500)]
    source = SeededDice(new_seed(), OPEN, 0)

    def ours() -> None:
        parse.cache_clear()
        for text in formulas:
            parse(text).throw(source.draw, {})

    def theirs() -> None:
        roller = d20.Roller()
        for text in formulas:
            roller.roll(text)

    time = best(ours, 5)
    return Result(
        "Parse and roll, against d20",
        f"{len(formulas) / time:,.0f} rolls/s",
        best(theirs, 5) / time,
        at_least=2,
    )
