"""A file's text, a few pages at a time. A format without pages is cut into some."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from ..secrets import strip_tokens
from ..text import storable
from ..translator import _lt
from . import formats
from .grids import read_grids
from .limits import MAX_PAGE_LENGTH, FileError
from .shapes import IS_RECOGNISED, SHEETS, Excerpt, Kind

PAGE_LENGTH = 2000
PAGES_AT_ONCE = 50  # more than a scan may have, and few enough to read in time
IS_PICTURE = ": a scan or a picture. What it shows is not in this text"
MIN_BASE64_LENGTH = 200
_BREAK = r"(?:\s|&#\w+;|\\[rn])+"
_BASE64 = re.compile(
    rf"[A-Za-z0-9+/]{{60,}}(?:{_BREAK}[A-Za-z0-9+/]{{60,}})*(?:{_BREAK}[A-Za-z0-9+/]+(?==|\s*[<\"]))?=*"
)
_EMBEDDED = {"JVBER": "PDF", "iVBOR": "image", "/9j/4": "image"}


def read_text(content: bytes, name: str, offset: int, length: int, country: str = "") -> Excerpt:
    kind = formats.kind_of(content, name)
    if kind is Kind.IMAGE:
        return Excerpt(kind, mimetype=formats.image_type(content))
    if kind is Kind.PDF:
        return _read_pdf(content, offset, length)
    pages, has_more = _take(islice(_paged(_lines(content, kind, name, country)), offset, None), offset, length)
    return Excerpt(kind, "".join(pages).strip(), offset + len(pages) if has_more else None)


def _read_pdf(content: bytes, offset: int, length: int) -> Excerpt:
    from . import pdf

    document = pdf.open_pdf(content)
    numbers = range(offset, min(len(document), offset + PAGES_AT_ONCE))
    labels = {number + 1: IS_PICTURE for number in numbers if pdf.is_scan(document[number])}
    labels |= {number + 1: IS_RECOGNISED for number in numbers if pdf.is_recognised(document[number])}
    texts = (_pdf_page(number + 1, pdf.text_of(document[number]), labels.get(number + 1, "")) for number in numbers)
    pages, _has_more = _take(texts, offset, length)
    end = offset + len(pages)
    kind = Kind.SCAN if list(labels.values()).count(IS_PICTURE) == len(numbers) else Kind.PDF
    next_offset = end if end < len(document) else None
    return Excerpt(kind, "\n\n".join(pages), next_offset, len(document), "application/pdf", sorted(labels))


def _pdf_page(number: int, text: str, label: str) -> str:
    text = _clean(text)
    if len(text) > MAX_PAGE_LENGTH:
        text = f"{text[:MAX_PAGE_LENGTH]}\n(cut: the page has {len(text)} characters)"
    return f"[Page {number}{label}]\n{text}"


def _take(pages: Iterable[str], offset: int, length: int) -> tuple[list[str], bool]:
    """The pages that fit, and whether another follows."""
    taken: list[str] = []
    for page in pages:
        length -= len(page)
        if taken and length < 0:
            return taken, True
        taken.append(page)
    if not taken and offset:
        raise FileError(_lt("The file ends before that offset."))
    if not taken:
        raise FileError(_lt("The file has no text. If it holds pictures, save it as a PDF."))
    return taken, False


def _lines(content: bytes, kind: Kind, name: str, country: str) -> Iterator[str]:
    if kind is Kind.DOCX:
        from .word import markdown

        yield from filter(str.strip, markdown(content).splitlines())
    elif kind in SHEETS:
        for grid in read_grids(content, country):
            if grid.name:
                yield f"[{'Hidden sheet' if grid.is_hidden else 'Sheet'} {grid.name}]"
            if grid.has_hidden_cells:
                yield "(Some rows or columns are hidden or filtered out. They are included.)"
            for row in grid.rows:
                yield " | ".join("" if cell is None else " ".join(str(cell).split()) for cell in row.cells)
    else:
        text = formats.decode(content, None if name.lower().endswith(".xml") else country)
        yield from _BASE64.sub(_name_embedded, text).splitlines()


def _paged(lines: Iterable[str]) -> Iterator[str]:
    page = ""
    for line in map(_clean, lines):
        line += "\n"
        for start in range(0, len(line), PAGE_LENGTH):
            piece = line[start : start + PAGE_LENGTH]
            if len(page) + len(piece) > PAGE_LENGTH:
                yield page
                page = ""
            page += piece
    if page.strip():
        yield page


def _clean(text: str) -> str:
    return strip_tokens(storable(_BASE64.sub(_name_embedded, text)))


def _name_embedded(match: re.Match[str]) -> str:
    if len(match[0]) < MIN_BASE64_LENGTH:
        return match[0]
    return f"(an embedded {_EMBEDDED.get(match[0][:5], 'file')} in base64, left out)"
