from pathlib import Path

from cli.web.console import MAX_REPLY


def test_no_command_touches_a_file(server, sanctuary, tmp_path):
    new, old = tmp_path / "new", sanctuary.location
    for line in (
        *(f"export -o {new}", f"backup {new}", f"salvage {new}", f"run {old}", f"import {old}"),
        *(f"verify {old}", f"status --file {old}", "shell", "serve", "demo", "init X", "rebuild"),
    ):
        assert server.command(line)["status"] != 0, line
    assert not new.exists()


def test_a_refusal_is_shown_and_the_next_command_works(server):
    assert "Nobody here is called" in server.command("hit Zorro 5")["text"]
    assert "never closed" in server.post("gm", "command", {"line": 'note "x'}).text
    assert "900 → 895" in server.command("hit Mû 5")["text"]


def test_help_lists_only_what_the_page_takes(server, sanctuary):
    listed = server.command("help")["text"]
    assert "  audit " in listed
    assert "  salvage " not in listed
    assert "  salvage " in sanctuary.play("help")


def test_a_long_reply_is_cut(server, sanctuary):
    sanctuary.play(*[f"note {'word ' * 1900}"] * 15)
    text = server.command("log")["text"]
    assert "The rest is cut" in text
    assert len(text) < MAX_REPLY + 200


def test_ending_a_session_makes_its_backup(server, sanctuary):
    assert server.command("session end")["status"] == 0
    assert any(Path(f"{sanctuary.location}.backups").iterdir())
