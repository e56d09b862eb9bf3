from contextlib import ExitStack

from projections.page.reel import REEL_ENTRIES
from tests.web.served import steps_until


def entries(lines, last):
    return [step["entry"] for step in steps_until(lines, last)]


def test_fifty_pages_get_every_entry_in_order(server, sanctuary):
    with ExitStack() as stack:
        viewers = ["gm", "table", "Aethys", "Mû", "table"] * 10
        streams = [stack.enter_context(server.stream(who, 4)) for who in viewers]
        for _round in range(5):
            sanctuary.play("hit Mû 1", "undo")
            server.roll("Mû", expression="1d6")
        assert [entries(lines, 19) for lines in streams] == [[*range(5, 20)]] * 50


def test_a_stream_resumes_however_far_behind(server, sanctuary, tmp_path):
    script = tmp_path / "long.txt"
    script.write_text("hit Mû 1\n" * 2 * REEL_ENTRIES, encoding="utf-8")
    sanctuary.play(["run", script])
    last = 4 + 2 * REEL_ENTRIES
    with server.stream("table", 1, headers={"last-event-id": "3"}) as lines:
        assert entries(lines, last) == [*range(4, last + 1)]
    assert len(server.get("table", "reel").json()["steps"]) == REEL_ENTRIES


def test_open_streams_do_not_hold_up_the_end(server):
    with server.stream("table", 4) as lines:
        assert server.stop() == ""
        assert entries(lines, 5) == []
