"""The messages in the code. Babel's own extractor misses those inside f-strings."""

import ast
from pathlib import Path

from babel.messages.catalog import Catalog

_MARKERS = ("_", "N_", "ngettext", "pgettext")


def messages_in(root: Path) -> Catalog:
    found = Catalog()
    for package in ("ledger", "projections", "cli"):
        for path in sorted((root / package).rglob("*.py")):
            calls = [
                each
                for each in ast.walk(ast.parse(path.read_bytes()))
                if isinstance(each, ast.Call)
            ]
            for call in sorted(calls, key=lambda each: each.lineno):
                marker = getattr(call.func, "id", "")
                texts = [each.value for each in call.args if isinstance(each, ast.Constant)]
                if marker == "pgettext" and texts:
                    found.add(texts[1], context=texts[0])
                elif marker in _MARKERS and texts:
                    found.add(tuple(texts[:2]) if marker == "ngettext" else texts[0])
    return found
