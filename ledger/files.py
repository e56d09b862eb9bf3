"""Making a file that appears whole or not at all, and never over another."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ledger.errors import StoreError
from ledger.language import _


class AlreadyExists(StoreError):
    def __init__(self, place: object) -> None:
        hint = _("Nothing is ever overwritten. Choose another name, or move it away.")
        super().__init__(_("{path} already exists."), hint, path=place)


@contextmanager
def new_file(path: Path, side_files: tuple[str, ...] = ()) -> Iterator[Path]:
    """Yield a draft, which only its owner can read, and then give it the name `path`.

    Files that a deleted predecessor left, with a suffix in `side_files`, are removed.
    """
    if os.path.lexists(path):
        raise AlreadyExists(path)
    try:
        with tempfile.TemporaryDirectory(prefix=".draft-", dir=path.parent) as folder:
            draft = Path(folder, "draft")
            draft.touch(mode=0o600)
            yield draft
            path.touch(exist_ok=False)  # claims the name; hard links are not on every disk
            for suffix in side_files:
                Path(f"{path}{suffix}").unlink(missing_ok=True)
            draft.replace(path)
    except FileExistsError:
        raise AlreadyExists(path) from None
    except OSError as error:
        text, hint = _("{path} cannot be written: {cause}."), _("Check its folder and the disk.")
        raise StoreError(text, hint, path=path, cause=error.strerror) from error
