"""What the web page shows, as data already put in words. The page itself holds no rules."""

from typing import Any

Shown = dict[str, Any]
