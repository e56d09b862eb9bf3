"""What another system or an old Python would do, played by stand-ins."""

import ast
import io
import os
import runpy
import sys
from pathlib import Path
from types import SimpleNamespace

import ifaddr
import pytest

from cli.process import run_process
from cli.terminal import pager
from cli.web.server import lan_addresses
from ledger.actions.table import Note
from ledger.store import sqlite

SCRIPTS = Path(__file__).parents[2] / "scripts"
LINES = [f"line {number}\n" for number in range(10)]


def test_an_old_python_gets_one_sentence(monkeypatch):
    for name in ("run", "test", "environment.py"):
        ast.parse((SCRIPTS / name).read_bytes(), feature_version=(3, 6))
    with monkeypatch.context() as patch, pytest.raises(SystemExit) as stop:
        patch.setattr(sys, "version_info", (3, 9, 6))
        patch.setattr(sys, "version", "3.9.6 (default)")
        runpy.run_path(str(SCRIPTS / "environment.py"))
    assert stop.value.code == "Campaign Ledger needs Python 3.11 or later, and this is 3.9.6."


@pytest.mark.parametrize(
    "virtual",
    [
        "VirtualBox Host-Only Ethernet Adapter",
        "Hyper-V Virtual Ethernet Adapter",
        "TAP-Windows Adapter V9",
        "bridge100",
        "utun3",
        "virbr0",
    ],
)
def test_links_take_a_real_adapters_address(monkeypatch, virtual):
    found = {virtual: "192.168.56.1", "lo": "127.0.0.1", "en1": "169.254.0.9", "en0": "10.0.0.7"}
    adapters = [ifaddr.Adapter("", name, [ifaddr.IP(ip, 24, "")]) for name, ip in found.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert lan_addresses() == ["10.0.0.7", "192.168.56.1"]


def test_the_windows_console_is_told_to_show_colours(monkeypatch, capsys):
    told = []
    colorama = SimpleNamespace(just_fix_windows_console=lambda: told.append(True))
    monkeypatch.setitem(sys.modules, "colorama", colorama)
    monkeypatch.setattr(sys, "argv", ["campaign", "--version"])
    monkeypatch.setattr(sys, "platform", "win32")
    assert run_process() == 0 and told


@pytest.mark.parametrize(("keys", "shown"), [("q", 3), (" Q", 6), ("   ", 10)])
def test_without_less_long_output_waits_at_each_screen(monkeypatch, tmp_path, keys, shown):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(isatty=lambda: True))
    monkeypatch.setattr(pager.typer, "getchar", iter(keys).__next__)
    pager.page(LINES, terminal := io.StringIO(), height=4)
    assert [line.split("\r")[-1] for line in terminal.getvalue().split("\n")] == [
        *(line.strip() for line in LINES[:shown]),
        "",
    ]


def test_an_empty_pager_setting_waits_for_no_key(monkeypatch):
    monkeypatch.setenv("PAGER", "")
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(isatty=lambda: True))
    pager.page(LINES, terminal := io.StringIO(), height=4)
    assert terminal.getvalue() == "".join(LINES)


def test_a_pager_named_by_its_path_may_be_quit_early(monkeypatch, tmp_path):
    script = tmp_path / "pager.py"
    script.write_text(f"open({str(tmp_path / 'read')!r}, 'w').write(input())")
    monkeypatch.setenv("PAGER", f'"{sys.executable}" "{script}"')
    pager.page(LINES * 50_000, io.StringIO(), height=4)
    assert (tmp_path / "read").read_text() == "line 0"


def test_ctrl_c_waits_until_the_pager_is_quit(monkeypatch, tmp_path):
    def interrupted():
        yield from LINES
        raise KeyboardInterrupt

    script, quit = tmp_path / "pager.py", tmp_path / "quit"
    script.write_text(f"import time; time.sleep(0.6); open({str(quit)!r}, 'w')")
    monkeypatch.setenv("PAGER", f'"{sys.executable}" "{script}"')
    with pytest.raises(KeyboardInterrupt):
        pager.page(interrupted(), io.StringIO(), height=4)
    assert quit.exists()


def test_on_macos_a_log_on_a_fat_stick_may_change_inode_when_first_written(sanctuary, monkeypatch):
    def on_fat(name):
        found = real(name)
        return os.stat_result((0, 999, *found[2:])) if found and not found.st_size else found

    real = sqlite._stat
    monkeypatch.setattr(sqlite, "_stat", on_fat)
    monkeypatch.setattr(sqlite, "sys", SimpleNamespace(platform="darwin"))
    with sanctuary.open() as campaign:
        campaign.record(Note(text="one"))
        campaign.record(Note(text="two"))
    assert sanctuary.json("status")["entry"] == 6
