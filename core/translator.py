"""Sentences that core words, and that the models translate where there is a user's language."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from .flow import ToolError


@dataclass(frozen=True)
class Text:
    """``str()`` gives it in English. Like Odoo's own, it takes ``values`` by name or ``args`` in order."""

    source: str
    values: Mapping[str, object] = field(default_factory=dict)
    args: tuple[object, ...] = ()

    def __str__(self) -> str:
        if self.args or self.values:
            return self.source % (self.args or self.values)
        return self.source

    def translate(self, gettext: Callable[..., str]) -> str:
        """``gettext`` is ``env._``. A value that is itself a Text is translated too."""

        def plain(value: object) -> object:
            return value.translate(gettext) if isinstance(value, Text) else value

        values = {name: plain(value) for name, value in self.values.items()}
        return gettext(self.source, *map(plain, self.args), **values)


class TextError(ToolError):
    """A model reads it in English. Its ``text`` is translated if it reaches a person."""

    def __init__(self, text: Text) -> None:
        super().__init__(str(text))
        self.text = text


def _lt(source: str, /, *args: object, **values: object) -> Text:
    """Odoo's extractor collects the sentences passed to a function of this name."""
    return Text(source, values, args)


def join(separator: str, parts: Iterable[Text | str]) -> Text:
    args = tuple(parts)
    return Text(separator.replace("%", "%%").join(["%s"] * len(args)), args=args)
