"""What a file is, and its lines or rows. Each library is imported where it is needed, as all are slow to load."""

import csv
import io
import json
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from itertools import islice
from typing import Any

from ..translator import _lt
from .limits import MAX_PAGES, MAX_SHEET_COLUMNS, MAX_UNPACKED_BYTES, MEGABYTE, FileError
from .shapes import Kind, Row, Value

_IMAGE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP", re.DOTALL)
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_WORD_SPACES = {f"{_WORD}tab": "\t", f"{_WORD}br": "\n", f"{_WORD}noBreakHyphen": "-"}
_WORD_DUPLICATE = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
SEPARATORS = "\t;,|"
SAMPLE_ROWS = 200


def kind_of(content: bytes, name: str = "") -> Kind:
    """By the content. The name only tells a CSV from other text."""
    if content.lstrip().startswith(b"%PDF-"):
        return Kind.PDF
    if _IMAGE.match(content):
        return Kind.IMAGE
    if content.startswith(_OLD_OFFICE):
        raise FileError(
            _lt("This Office file is of the old kind, or has a password. Save it as XLSX or DOCX, without one.")
        )
    if content.startswith(b"PK\x03\x04"):
        return _kind_of_archive(content)
    return Kind.CSV if name.lower().endswith((".csv", ".tsv")) else Kind.TEXT


def _kind_of_archive(content: bytes) -> Kind:
    archive = zipfile.ZipFile(io.BytesIO(content))
    # zipfile gives no more of a member than this size, so a false one gains nothing.
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise FileError(_lt("The file unpacks to more than %(limit)s MB.", limit=MAX_UNPACKED_BYTES // MEGABYTE))
    for kind, member in ((Kind.XLSX, "xl/workbook.xml"), (Kind.DOCX, "word/document.xml")):
        if member in archive.namelist():
            return kind
    raise _unknown_format()


def _unknown_format() -> FileError:
    return FileError(
        _lt("SAM cannot read this kind of file. It reads PDF, XLSX, DOCX, CSV, text, PNG, JPEG, GIF and WebP.")
    )


def image_type(content: bytes) -> str:
    from PIL import Image

    with Image.open(io.BytesIO(content)) as image:
        image.verify()
        # A phone's photo may hold several pictures, and is a JPEG all the same.
        return "image/jpeg" if image.format == "MPO" else Image.MIME[str(image.format)]


def pdf_pages(content: bytes) -> Any:
    # Odoo requires the one or the other, by the version of Python.
    try:
        from pypdf import PdfReader
    except ImportError:
        try:
            from PyPDF2 import PdfReader  # type: ignore[no-redef]
        except ImportError:
            raise FileError(_lt("To read a PDF, the server needs the Python package pypdf.")) from None

    reader = PdfReader(io.BytesIO(content))
    if reader.is_encrypted and not reader.decrypt(""):
        raise FileError(_lt("The PDF has a password. Save a copy without one."))
    if len(reader.pages) > MAX_PAGES:
        counts = {"pages": len(reader.pages), "limit": MAX_PAGES}
        raise FileError(_lt("The PDF has %(pages)s pages: the limit is %(limit)s.", **counts))
    return reader.pages


def decode(content: bytes) -> str:
    """Unicode only. A guess at another encoding would misspell names without a word."""
    try:
        text = content.decode(json.detect_encoding(content)).lstrip("\ufeff").rstrip("\x1a\0")
    except UnicodeDecodeError:
        if b"\0" in content:
            raise _unknown_format() from None
        raise FileError(_lt("The file's text is not UTF-8. Save it as CSV UTF-8, or as XLSX.")) from None
    if "\0" in text:
        raise _unknown_format()
    return text


def docx_lines(content: bytes) -> Iterator[str]:
    from lxml import etree

    archive = zipfile.ZipFile(io.BytesIO(content))
    for part in ("header", "document", "footnotes", "footer"):
        for name in sorted(name for name in archive.namelist() if re.fullmatch(rf"word/{part}\d*\.xml", name)):
            try:
                root = etree.fromstring(archive.read(name), etree.XMLParser(resolve_entities=False))
            except etree.XMLSyntaxError as error:
                if error.code == etree.ErrorTypes.ERR_NO_MEMORY:
                    raise MemoryError from None
                raise
            etree.strip_elements(root, _WORD_DUPLICATE, f"{_WORD}pPr", f"{_WORD}moveFrom")
            yield from _word_lines(root)


def _word_lines(parent: Any) -> Iterator[str]:
    for element in parent:
        if element.tag == f"{_WORD}p":
            pieces = element.iter(f"{_WORD}t", *_WORD_SPACES)
            yield "".join(_WORD_SPACES.get(piece.tag, piece.text or "") for piece in pieces)
        elif element.tag == f"{_WORD}tr":
            yield " | ".join(" ".join(_word_lines(cell)) for cell in element.iterchildren(f"{_WORD}tc"))
        else:
            yield from _word_lines(element)


def csv_rows(content: bytes) -> Iterator[Row]:
    text = decode(content)
    if declared := re.match(r'"?sep=(.)"?\r?\n', text):
        text, separator = text[declared.end() :], declared[1]
    else:
        separator = max(SEPARATORS, key=lambda separator: _regularity(text, separator))
        if not _regularity(text, separator):
            separator = "\x1f"  # one column, in which a comma is a comma
    reader = _split(text, separator, is_strict=True)
    try:
        yield from (list(row) for row in reader)
    except csv.Error as error:
        where = {"line": reader.line_num, "cause": str(error)}
        raise FileError(_lt("The quotes in the file do not match up by line %(line)s (%(cause)s).", **where)) from None


def _split(text: str, separator: str, is_strict: bool = False) -> Any:
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=is_strict)


def _regularity(text: str, separator: str) -> int:
    """How many rows this separator cuts into the commonest number of cells; 0 if it leaves most rows whole."""
    widths = [len(row) for row in islice(_split(text[:100_000], separator), SAMPLE_ROWS) if "".join(row).strip()]
    cut = Counter(width for width in widths if width > 1)
    if cut.total() * 2 < len(widths):
        return 0
    return max(cut.values(), default=0)


def workbook_sheets(content: bytes) -> list[Any]:
    import openpyxl

    return openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets


def sheet_rows(sheet: Any) -> Iterator[Row]:
    # Some programs state a wrong size, at which openpyxl would stop.
    sheet.reset_dimensions()
    for cells in sheet.iter_rows(values_only=True):
        if any(cell is not None for cell in cells[MAX_SHEET_COLUMNS:]):
            raise too_wide()
        yield [_plain(cell) for cell in cells[:MAX_SHEET_COLUMNS]]


def too_wide() -> FileError:
    return FileError(_lt("The sheet has more than %(limit)s columns.", limit=MAX_SHEET_COLUMNS))


def workbook_notes(content: bytes) -> list[str]:
    """What a workbook shows in a spreadsheet program, and its values do not."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    signs = {
        rb"</f>(<v\s*/>|<v></v>)?</c>": "Some formulas have no saved result, and read as empty.",
        rb"<mergeCell ": "Some cells are merged: only the first of each holds the value.",
        rb'<(row|col) [^>]*hidden="(1|true)"': "Some rows or columns are hidden or filtered out. They are included.",
    }
    notes = set()
    for name in archive.namelist():
        if name.startswith("xl/worksheets/"):
            xml = archive.read(name)
            notes |= {note for sign, note in signs.items() if re.search(sign, xml)}
    return sorted(notes)


def _plain(value: object) -> Value:
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, date | time | timedelta):
        return str(value)
    if isinstance(value, float):
        return float(f"{value:.15g}")  # as many digits as a spreadsheet shows
    return value if isinstance(value, int | str) else None
