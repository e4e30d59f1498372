"""Model output as HTML that can neither run nor load anything."""

import re
from collections.abc import Iterator
from html import escape

from markdown_it import MarkdownIt
from markdown_it.token import Token

from .figures import Verdict
from .numerals import numerals

# Of Odoo's own addresses only a record's is allowed: opening others can run a server action.
_RECORD_LINK = re.compile(r"/odoo/(m-\w+|\w+(\.\w+)+)/\d+")
_WEB_LINK = re.compile(r"(https?://|mailto:)", re.IGNORECASE)
_MARKUP = re.compile(r"[\\`*~]|\b_|_\b|\](?=[(:])|&(?=#?\w+;)|<(?=[A-Za-z])|^[#>]|^[+-](?= )")
MIN_NAME_LENGTH = 3
# Of private use. While a text is rendered, it stands before a right figure that is written like a wrong one.
_SPARED = "\ue000"


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return bool(_RECORD_LINK.fullmatch(url) or _WEB_LINK.match(url))


_PARSER = _Parser("commonmark", {"html": False, "breaks": True}).enable(["table", "strikethrough"]).disable("image")


def record_url(model: str, record_id: int) -> str:
    return f"/odoo/{model if '.' in model else 'm-' + model}/{record_id}"


def render(text: str, links: dict[str, str] | None = None, verdict: Verdict | None = None) -> str:
    """``links`` maps record names to their addresses; each whole occurrence of a name becomes a link."""
    links = {name: url for name, url in (links or {}).items() if len(name) >= MIN_NAME_LENGTH and name in text}
    verdict = verdict or Verdict()
    text = text.replace(_SPARED, "\ufffd")
    for place in sorted(verdict.spared):
        text = text[:place] + _SPARED + text[place:]
    tokens = _PARSER.parse(text)
    for token in tokens:
        if token.children:
            token.children = list(_decorated(token.children, links, verdict))
    return _PARSER.renderer.render(tokens, _PARSER.options, {}).replace(_SPARED, "")


def literal(text: str) -> str:
    """Markdown that shows ``text`` as it is."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def _decorated(tokens: list[Token], links: dict[str, str], verdict: Verdict) -> Iterator[Token]:
    in_link = False
    for token in tokens:
        if token.type in ("link_open", "link_close"):
            in_link = token.type == "link_open"
            if _WEB_LINK.match(url := str(token.attrGet("href"))):
                token.attrs |= {"target": "_blank", "rel": "noopener noreferrer", "title": url}
        if token.type == "text" and not in_link:
            html = _link_names(token.content, links, verdict)
        elif token.type in ("text", "code_inline"):
            html = _mark_figures(token.content, Verdict(verdict.unverified))
        else:
            yield token
            continue
        yield Token("html_inline", "", 0, content=f"<code>{html}</code>" if token.type == "code_inline" else html)


def _link_names(text: str, links: dict[str, str], verdict: Verdict) -> str:
    if not links:
        return _mark_figures(text, verdict)
    names = "|".join(map(re.escape, sorted(links, key=len, reverse=True)))
    html = ""
    for index, piece in enumerate(re.split(rf"(?<!\w)({names})(?!\w)", text)):
        if index % 2:
            html += f'<a href="{escape(links[piece])}">{escape(piece)}</a>'
        else:
            html += _mark_figures(piece, verdict)
    return html


def _mark_figures(text: str, verdict: Verdict) -> str:
    html, end = "", 0
    for numeral in numerals(text) if verdict.unverified or verdict.supported else ():
        written = escape(numeral.written)
        if numeral.written in verdict.unverified and not numeral.before.endswith(_SPARED):
            written = f'<mark class="o_sam_unverified">{written}</mark>'
        elif source := verdict.supported.get(numeral.written):
            title = escape(source.get("label", ""))
            written = f'<a class="o_sam_figure" href="#" data-figure="{written}" title="{title}">{written}</a>'
        html += escape(text[end : numeral.start]) + written
        end = numeral.start + len(numeral.written)
    return html + escape(text[end:])
