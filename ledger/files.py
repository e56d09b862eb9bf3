"""Reading text files, and writing files that appear whole and never destroy another."""

import codecs
import io
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path

from ledger.errors import StoreError
from ledger.i18n import _

if sys.platform != "win32":
    import fcntl

_LOGS = ("-wal", "-journal")  # SQLite plays these into the file that they are named after
_SIDE_FILES = (*_LOGS, "-shm")
_LOCK_BYTES = (512, 0x40000000)  # how many bytes SQLite locks, and from where
_DRAFT_FOLDER, _DRAFT = ".draft-", "draft"


class AlreadyExists(StoreError):
    def __init__(self, place: object) -> None:
        hint = _("Nothing is ever overwritten. Choose another name, or move it away.")
        super().__init__(_("{path} already exists."), hint, path=place)


class InUse(StoreError):
    def __init__(self, path: Path) -> None:
        hint = _("Leave every shell and server that uses it, and try again.")
        super().__init__(_("Another program has {path} open."), hint, path=path)


def text_of(data: bytes) -> str:
    """A byte-order mark decides; without one, UTF-8 if it is valid, else Windows-1252."""
    import logging

    from bs4.dammit import UnicodeDammit

    logging.getLogger("bs4.dammit").disabled = True  # it would warn even about an empty file
    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def as_text(stream: io.BufferedReader) -> io.TextIOWrapper:
    """For what is read as it comes: UTF-8, or UTF-16 with its mark. Other bytes read as U+FFFD."""
    wide = stream.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return io.TextIOWrapper(stream, "utf-16" if wide else "utf-8-sig", errors="replace")


def logs_beside(path: Path) -> list[str]:
    return [name for suffix in _LOGS if os.path.lexists(name := f"{path}{suffix}")]


def has_other_names(path: Path) -> bool:
    """Whether it has a hard link, other than the draft that `new_file` has yet to delete."""
    drafts = 0
    for draft in path.parent.glob(f"{_DRAFT_FOLDER}*/{_DRAFT}"):
        with suppress(OSError):
            drafts += draft.samefile(path)
    return path.stat().st_nlink > 1 + drafts


@contextmanager
def new_file(path: Path) -> Iterator[Path]:
    """Yield a draft, which only its owner can read, and then give it the name `path`."""
    _require_free(path)
    with _draft_for(path) as draft:
        draft.touch(mode=0o600)
        yield draft
        _sync(draft, os.O_RDWR)
        _publish(draft, path)


@contextmanager
def replacement(path: Path) -> Iterator[tuple[Path, Path | None]]:
    """Yield a free name at which to make a database, and then give that the name `path`.

    Whatever is at `path` is locked meanwhile, then moved with its side files to the name that is
    yielded second. Nothing else in this process may open it, since that would drop the lock.
    """
    suffixes = [each for each in ("", *_SIDE_FILES) if os.path.lexists(f"{path}{each}")]
    names = (path.with_name(f"{path.stem}.replaced-{n}{path.suffix}") for n in count(1))
    kept = next(each for each in names if not os.path.lexists(each) and not logs_beside(each))
    with _draft_for(path) as draft, _locked(path), ExitStack() as undo:
        yield draft, kept if suffixes else None
        if "" in suffixes:
            _copy_access(path, draft)
        for suffix in suffixes:
            old, new = Path(f"{path}{suffix}"), Path(f"{kept}{suffix}")
            with suppress(FileNotFoundError):  # its last user was just closing it
                old.rename(new)
                undo.callback(new.rename, old)
        _require_free(path)
        _publish(draft, path)
        undo.pop_all()


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Take SQLite's exclusive lock ourselves, since SQLite cannot on a damaged file."""
    if not path.exists():
        yield
    elif sys.platform == "win32":
        try:
            yield
        except PermissionError:  # Windows renames no file that a program has open
            raise InUse(path) from None
    else:
        with path.open("r+b") as file:
            try:
                fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB, *_LOCK_BYTES)
            except (BlockingIOError, PermissionError):
                raise InUse(path) from None
            yield


def _copy_access(old: Path, new: Path) -> None:
    """Let the same users read and write the new file, as far as we may decide that."""
    found = old.stat()
    if sys.platform != "win32":
        with suppress(OSError):
            os.chown(new, -1, found.st_gid)
            new.chmod(found.st_mode & 0o777)
            os.chown(new, found.st_uid, -1)


@contextmanager
def _draft_for(path: Path) -> Iterator[Path]:
    """A free name in a hidden folder beside `path`."""
    try:
        with tempfile.TemporaryDirectory(prefix=_DRAFT_FOLDER, dir=path.parent) as folder:
            yield Path(folder, _DRAFT)
    except FileExistsError:
        raise AlreadyExists(path) from None
    except OSError as error:
        text, hint = _("{path} cannot be written: {cause}."), _("Check its folder and the disk.")
        raise StoreError(text, hint, path=path, cause=error.strerror) from error
    with suppress(OSError):  # not every system can sync a folder
        _sync(path.parent, os.O_RDONLY)


def _require_free(path: Path) -> None:
    logs = logs_beside(path)
    if os.path.lexists(path):
        raise AlreadyExists(path)
    if path.name.lower().endswith(_SIDE_FILES):
        text = _("{path} is named like one of SQLite's side files, which it deletes.")
        raise StoreError(text, _("Choose another name."), path=path)
    if logs:
        text = _("{log} is left from an earlier campaign, and may hold its last entries.")
        hint = _("Keep it beside that campaign's file, or delete it, or choose another name.")
        raise StoreError(text, hint, log=logs[0])


def _publish(draft: Path, path: Path) -> None:
    try:
        path.hardlink_to(draft)  # unlike a rename, it fails if the name has been taken since
    except FileExistsError:
        raise
    except OSError:  # a disk without hard links, such as most USB sticks
        _require_free(path)
        draft.rename(path)


def _sync(path: Path, mode: int) -> None:
    descriptor = os.open(path, mode)
    try:
        os.fsync(descriptor)
        if sys.platform == "darwin":  # where fsync leaves the data in the drive's cache
            with suppress(OSError):  # not every disk can do better
                fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
    finally:
        os.close(descriptor)
