"""The page as one document: its styles and scripts inline, and allowed by their hashes alone."""

import re
from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping
from hashlib import sha256
from pathlib import Path

from jinja2 import Environment, StrictUndefined
from msgspec.json import encode
from zlib_ng import zlib_ng

from cli.web.words import checker_words, page_words
from ledger.i18n import LANGUAGES, current_language, speaking

STATIC = Path(__file__).with_name("static")
_STYLES = ("base", "layout", "cast", "timeline", "panels")
_GZIP = 31  # the window bits that ask for this container
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(\w+)\.js";\n', re.MULTILINE)


def _read(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


def _joined(module: str, seen: set[str]) -> str:
    """A module after those that it imports. They share one scope, since no file can be fetched."""
    if module in seen:
        return ""
    seen.add(module)
    text = _read(f"{module}.js")
    return "".join(_joined(each, seen) for each in _IMPORT.findall(text)) + _IMPORT.sub("", text)


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"


def data_block(name: str, data: object, packed: bool = False) -> str:
    """Never run, and parsed only when the page needs it."""
    if packed:
        kind, text = "gzip", b64encode(zlib_ng.compress(encode(data), wbits=_GZIP))
    else:
        kind, text = "json", encode(data).replace(b"<", rb"\u003c")
    return f'<script type="application/{kind}" id="data-{name}">{text.decode()}</script>\n'


class Document:
    def __init__(
        self, module: str, template: str = "page", styles: Iterable[str] = _STYLES
    ) -> None:
        """`module` is the script that starts the page: `exported`, `served` or `checker`."""
        self.live = module == "served"
        self.script = _joined(module, set())
        self.style = "".join(_read(f"{name}.css") for name in styles)
        self.policy = (
            f"default-src 'none'; script-src {_hash(self.script)}; style-src {_hash(self.style)}; "
            "img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
        ) + ("; connect-src 'self'" if self.live else "")
        environment = Environment(autoescape=True, undefined=StrictUndefined)
        self.template = environment.from_string(_read(f"{template}.html"))

    def render(
        self, title: str, reader: Mapping[str, object], blocks: Iterable[str] = ()
    ) -> Iterator[str]:
        words = page_words()
        return self.template.generate(
            document=self,
            language=current_language(),
            title=title,
            role=reader["role"],
            words=words,
            setup=data_block("setup", {**reader, "words": words}),
            blocks=blocks,
        )


def checker_page() -> str:
    """The page that checks a players' export with no server. It holds every language."""
    languages = {}
    for language in LANGUAGES:
        with speaking(language):
            languages[language] = checker_words()
    document = Document("checker", "checker", ("base", "checker"))
    setup = data_block("setup", {"languages": languages})
    return document.template.render(document=document, setup=setup) + "\n"
