"""Writers that each run in a process of their own."""

import io
import json

from cli.process import run
from ledger import Campaign


def by_commands(location, hits):
    """Opening and closing the campaign for each, as commands do."""
    out = io.StringIO()
    for _hit in range(hits):
        assert run(["--file", location, "--json", "hit", "Ana", "1d6"], out, out) == 0, (
            out.getvalue()
        )
    return [json.loads(line)["receipt"] for line in out.getvalue().splitlines()]


def by_python(location, hits):
    with Campaign.open(location) as campaign:
        hit = campaign.entry(3).outcome.action
        return [campaign.record(hit).entry.receipt for _hit in range(hits)]
