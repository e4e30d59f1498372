"""An answer while it is streamed. The panel shows its last rendering, and the words since then as they are."""

import math
import re

from . import markdown

RENDER_SECONDS = 0.15
_MARKUP = re.compile(r"[\n*_`~|#\[\]<>&\\)]")


class Draft:
    def __init__(self) -> None:
        self._text = ""
        self._rendered_length = 0
        self._rendered_at = -math.inf
        self._is_in_prose = False

    def end_paragraph(self) -> None:
        if self._text:
            self._text, self._is_in_prose = self._text.rstrip() + "\n\n", False

    def add(self, piece: str, now: float) -> str | None:
        """The whole answer so far as HTML, if that is due and would look different."""
        self._text += piece
        # The longer the text, the more a rendering costs.
        if now - self._rendered_at <= RENDER_SECONDS * (1 + len(self._text) / 2000):
            return None
        if self._is_in_prose and not _MARKUP.search(self._text, self._rendered_length):
            return None
        html = markdown.render(self._text).rstrip()  # a line break at the end would split a word
        # A rendering drops the space at its end, and a line's first characters may yet turn into a list.
        last_line = self._text.rpartition("\n")[2]
        self._is_in_prose = html.endswith("</p>") and last_line[:1].isalpha() and not last_line[-1].isspace()
        self._rendered_length, self._rendered_at = len(self._text), now
        return html
