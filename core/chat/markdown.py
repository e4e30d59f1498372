"""Model output as HTML that can neither run nor load anything."""

import re
from collections.abc import Iterator
from html import escape

from markdown_it import MarkdownIt
from markdown_it.token import Token

# Of Odoo's own addresses only a record's is allowed: opening others can run a server action.
_RECORD_LINK = re.compile(r"/odoo/(m-\w+|\w+(\.\w+)+)/\d+")
_WEB_LINK = re.compile(r"(https?://|mailto:)", re.IGNORECASE)
MIN_NAME_LENGTH = 3


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return bool(_RECORD_LINK.fullmatch(url) or _WEB_LINK.match(url))


_PARSER = _Parser("commonmark", {"html": False, "breaks": True}).enable(["table", "strikethrough"]).disable("image")


def record_url(model: str, record_id: int) -> str:
    return f"/odoo/{model if '.' in model else 'm-' + model}/{record_id}"


def render(text: str, links: dict[str, str] | None = None) -> str:
    """``links`` maps record names to their addresses; each whole occurrence of a name becomes a link."""
    links = {name: url for name, url in (links or {}).items() if len(name) >= MIN_NAME_LENGTH and name in text}
    tokens = _PARSER.parse(text)
    for token in tokens:
        if token.children:
            token.children = list(_with_links(token.children, links))
    return _PARSER.renderer.render(tokens, _PARSER.options, {})


def _with_links(tokens: list[Token], links: dict[str, str]) -> Iterator[Token]:
    in_link = False
    for token in tokens:
        if token.type in ("link_open", "link_close"):
            in_link = token.type == "link_open"
            if _WEB_LINK.match(url := str(token.attrGet("href"))):
                token.attrs |= {"target": "_blank", "rel": "noopener noreferrer", "title": url}
        yield _link_names(token.content, links) if token.type == "text" and links and not in_link else token


def _link_names(text: str, links: dict[str, str]) -> Token:
    names = "|".join(map(re.escape, sorted(links, key=len, reverse=True)))
    parts = re.split(rf"(?<!\w)({names})(?!\w)", text)
    html = [f'<a href="{escape(links[p])}">{escape(p)}</a>' if i % 2 else escape(p) for i, p in enumerate(parts)]
    return Token("html_inline", "", 0, content="".join(html))
