"""A file's text, a few pages at a time. A format without pages is cut into some."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from ..secrets import strip_tokens
from ..text import storable
from ..translator import _lt
from . import formats
from .limits import MAX_PAGE_LENGTH, MAX_SCANNED_PAGES, FileError
from .shapes import Excerpt, Kind, Row

PAGE_LENGTH = 2000
NO_TEXT = "(no text: blank, or a scan)"
MIN_BASE64_LENGTH = 200
_BREAK = r"(?:\s|&#\w+;|\\[rn])+"
_BASE64 = re.compile(
    rf"[A-Za-z0-9+/]{{60,}}(?:{_BREAK}[A-Za-z0-9+/]{{60,}})*(?:{_BREAK}[A-Za-z0-9+/]+(?==|\s*[<\"]))?=*"
)
_EMBEDDED = {"JVBER": "PDF", "iVBOR": "image", "/9j/4": "image"}


def read_text(content: bytes, name: str, offset: int, length: int) -> Excerpt:
    kind = formats.kind_of(content, name)
    if kind is Kind.IMAGE:
        return Excerpt(kind, mimetype=formats.image_type(content))
    if kind is Kind.PDF:
        return _read_pdf(content, offset, length)
    pages, has_more = _take(islice(_paged(_lines(content, kind)), offset, None), length)
    _check_offset(pages, offset)
    return Excerpt(kind, "".join(pages).strip(), offset + len(pages) if has_more else None)


def _read_pdf(content: bytes, offset: int, length: int) -> Excerpt:
    every = formats.pdf_pages(content)
    # One more than a scan may have, and few enough to read in time.
    numbers = range(offset, min(len(every), offset + MAX_SCANNED_PAGES + 1))
    pages, _has_more = _take((_pdf_page(number + 1, every[number].extract_text()) for number in numbers), length)
    _check_offset(pages, offset)
    end = offset + len(pages)
    is_scan = not offset and all(page.endswith(NO_TEXT) for page in pages)
    next_offset = end if end < len(every) else None
    return Excerpt(Kind.SCAN if is_scan else Kind.PDF, "\n\n".join(pages), next_offset, len(every), "application/pdf")


def _pdf_page(number: int, text: str) -> str:
    text = _clean(text).strip() or NO_TEXT
    if len(text) > MAX_PAGE_LENGTH:
        text = f"{text[:MAX_PAGE_LENGTH]}\n(cut: the page has {len(text)} characters)"
    return f"[Page {number}]\n{text}"


def _check_offset(pages: list[str], offset: int) -> None:
    if not pages:
        raise FileError(_lt("The file ends before that offset.") if offset else _lt("The file is empty."))


def _take(pages: Iterable[str], length: int) -> tuple[list[str], bool]:
    """The pages that fit, and whether another follows."""
    taken: list[str] = []
    for page in pages:
        length -= len(page)
        if taken and length < 0:
            return taken, True
        taken.append(page)
    return taken, False


def _lines(content: bytes, kind: Kind) -> Iterator[str]:
    if kind is Kind.DOCX:
        yield from filter(str.strip, formats.docx_lines(content))
    elif kind is Kind.CSV:
        yield from _row_lines(formats.csv_rows(content))
    elif kind is Kind.XLSX:
        yield from (f"({note})" for note in formats.workbook_notes(content))
        for sheet in formats.workbook_sheets(content):
            yield f"[Sheet {sheet.title}]" if sheet.sheet_state == "visible" else f"[Hidden sheet {sheet.title}]"
            yield from _row_lines(formats.sheet_rows(sheet))
    else:
        yield from _BASE64.sub(_name_embedded, formats.decode(content)).splitlines()


def _row_lines(rows: Iterable[Row]) -> Iterator[str]:
    for row in rows:
        cells = ["" if cell is None else " ".join(str(cell).split()) for cell in row]
        if line := " | ".join(cells).rstrip(" |"):
            yield line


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
