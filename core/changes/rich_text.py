"""HTML fields, which a model reads and writes as text."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from html import escape, unescape

from lxml import html as lxml_html
from markdown_it import MarkdownIt

# Below this share of the old words, a text is a new one rather than an edit.
MIN_KEPT = 0.4
BLOCKS = frozenset(
    {"p", "div", "br", "li", "tr", "ul", "ol", "table", "blockquote", "pre", "hr", "h1", "h2", "h3", "h4"}
)
_TAGS = "p|div|span|b|i|u|em|strong|a|ul|ol|li|h[1-6]|table|blockquote|pre|code"
_IS_HTML = re.compile(rf"<({_TAGS})\b[^<>]*>.*?</\1>|<br\s*/?>", re.DOTALL | re.IGNORECASE)
_IS_RICH = re.compile(r"<(?!/|p[\s>]|br[\s/>]|div[\s>])")
_PICTURE = re.compile(r"<img\b[^>]*>", re.IGNORECASE)
_TEXT_TOKEN = re.compile(r"\w+|\S")
_HTML_TOKEN = re.compile(r"<[^>]*>|&#?\w+;|\w+|\S")
_BLOCK_END = re.compile(r"</(p|div|h\d|blockquote|pre)>|<br\s*/?>|$")
_EMPTIED = re.compile(r"<(li|p|h\d|a|b|strong|em|i|u)\b[^>]*>[\s\x00]*\x00[\s\x00]*</\1>")
_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False, "breaks": True, "xhtmlOut": False})
    .enable(["table", "strikethrough"])
    .disable(["image", "autolink", "escape", "entity", "reference", "code"])
)


@dataclass(frozen=True)
class Token:
    text: str
    start: int
    end: int


def is_html(text: str) -> bool:
    return bool(_IS_HTML.search(text))


def is_rich(html: str) -> bool:
    """Whether it has more than paragraphs."""
    return bool(_IS_RICH.search(html))


def to_html(text: str) -> str:
    """From HTML or Markdown, and not yet sanitised. Pictures are dropped, since showing one would call its host."""
    if is_html(text):
        return _PICTURE.sub("", text)
    return _MARKDOWN.render(text).replace("<br>\n", "<br>").strip()


def to_text(html: str, picture: str) -> str:
    """For a card: it shows each link's address and each picture, so that none is added or lost unseen."""

    def pieces(node: lxml_html.HtmlElement) -> Iterator[str]:
        yield "\n" if node.tag in BLOCKS else ""
        yield {"li": "•\x00", "img": picture}.get(node.tag, "")
        if node.tag in ("td", "th") and node.getprevious() is not None:
            yield "\x00|\x00"
        yield (node.text or "").replace("\n", " ") if isinstance(node.tag, str) else ""
        for child in node:
            yield from pieces(child)
            yield (child.tail or "").replace("\n", " ")
        if node.tag == "a" and node.get("href", "") not in ("", node.text_content()):
            yield f" ({node.get('href')})"
        yield "\n" if node.tag in BLOCKS else ""

    text = "".join(pieces(lxml_html.fragment_fromstring(html, create_parent="div")))
    # Odoo's editor puts a paragraph in each cell and item.
    lines = re.sub(r"\s*\x00\s*", " ", text).splitlines()
    return "\n".join(" ".join(line.split()) for line in lines if line.strip())


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text)


def is_rewritten(shown: str, wanted: str) -> bool:
    old = words(shown)
    kept = Counter(old) & Counter(words(wanted))
    return not old or kept.total() < MIN_KEPT * len(old)


def adds_markdown(shown: str, wanted: str) -> bool:
    """Whether a line that is new has more than words."""
    added = [line for line in wanted.splitlines() if words(line) and not set(words(line)) & set(words(shown))]
    return is_rich(to_html("\n".join(added)))


def pictures(html: str) -> str:
    return "".join(f"<p>{tag}</p>" for tag in _PICTURE.findall(html))


def patch(html: str, shown: str, wanted: str) -> str:
    """Makes in ``html`` the edits that lead from ``shown``, its text, to ``wanted``. All else stays byte for byte."""
    old, new = _tokens(_TEXT_TOKEN, shown), _tokens(_TEXT_TOKEN, wanted)
    places = _places(html, old)
    splices: list[tuple[int, int, str]] = []
    for tag, first, last, new_first, new_last in _matcher(old, new).get_opcodes():
        if tag == "equal":
            continue
        gone = [places[index] for index in range(first, last) if index in places]
        added = wanted[new[new_first].start : new[new_last - 1].end] if new_first < new_last else ""
        if gone:
            splices += _replacing(html, gone, added)
        elif added:
            lead = wanted[new[new_first - 1].end : new[new_first].start] if new_first else "\n"
            trail = wanted[new[new_last - 1].end : new[new_last].start] if new_last < len(new) else "\n"
            before = next((places[index] for index in range(first - 1, -1, -1) if index in places), None)
            after = next((places[index] for index in range(last, len(old)) if index in places), None)
            if last in places and first - 1 not in places and "\n" not in trail:
                lead = "\n"  # it follows a mark that stands nowhere, so it belongs with what comes next
            position, text = _inserting(html, before, after, lead, added, trail)
            splices.append((position, position, text))
    for start, end, text in sorted(splices, reverse=True):
        html = html[:start] + text + html[end:]
    while _EMPTIED.search(html):
        html = _EMPTIED.sub("\x00", html)
    return re.sub(r"(?<= )\x00+ |\x00", "", html)


def _tokens(pattern: re.Pattern[str], text: str) -> list[Token]:
    return [Token(match[0], *match.span()) for match in pattern.finditer(text)]


def _matcher(one: list[Token], other: list[Token]) -> SequenceMatcher[str]:
    return SequenceMatcher(None, [token.text for token in one], [token.text for token in other], autojunk=False)


def _places(html: str, shown: list[Token]) -> dict[int, Token]:
    """Where each token of the text stands in the HTML. Marks such as the dash of an item stand nowhere."""
    found = [token for token in _tokens(_HTML_TOKEN, html) if not token.text.startswith("<")]
    found = [Token(unescape(token.text), token.start, token.end) for token in found]
    blocks = _matcher(shown, found).get_matching_blocks()
    return {block.a + offset: found[block.b + offset] for block in blocks for offset in range(block.size)}


def _replacing(html: str, gone: list[Token], added: str) -> list[tuple[int, int, str]]:
    """A NUL marks each gap, so that an element which was emptied can go too."""
    spans = [[gone[0].start, gone[0].end]]
    for token in gone[1:]:
        if "<" in html[spans[-1][1] : token.start]:
            spans.append([token.start, token.end])
        else:
            spans[-1][1] = token.end
    texts = [_inline(added) or "\x00"] + ["\x00"] * (len(spans) - 1)
    return [(start, end, text) for (start, end), text in zip(spans, texts, strict=True)]


def _inserting(
    html: str, before: Token | None, after: Token | None, lead: str, added: str, trail: str
) -> tuple[int, str]:
    if before and "\n" not in lead:
        return before.end, _inline(lead + added)
    if after and "\n" not in trail:
        return after.start, _inline(added + trail)
    if not before:
        return 0, to_html(added)
    if added.startswith("- ") and (item_end := html.find("</li>", before.end)) > 0:
        items = "".join(f"<li>{_inline(line.removeprefix('- '))}</li>" for line in added.splitlines())
        return item_end + len("</li>"), items
    if not after:
        return len(html), to_html(added)
    block_end = next(_BLOCK_END.finditer(html, before.end))
    return block_end.end(), f"{_inline(added)}<br>" if block_end[0].startswith("<br") else to_html(added)


def _inline(text: str) -> str:
    html = escape(text, quote=False).replace("\n", "<br>")
    return re.sub(r"\*\*(?=\S)([^*]+)\*\*", r"<strong>\1</strong>", html)
