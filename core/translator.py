from typing import Any, Protocol


class Translator(Protocol):
    """As much of Odoo's environment as plain code needs to write in the user's language."""

    def _(self, source: str, *args: Any, **kwargs: Any) -> str: ...
