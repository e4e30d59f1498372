"""A PDF's pages: as text in which each phrase keeps its place, or as pictures."""

import base64
import io
import math
import statistics
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import pypdfium2 as pdfium
from pypdfium2 import raw

from ..translator import _lt
from .limits import MAX_PAGES, FileError

PICTURE_PIXELS = 1600  # of the longer side
MIN_SCAN_SHARE = 0.2  # of the page
MIN_COVER_SHARE = 0.9
MAX_STAMP_LENGTH = 400  # characters on a picture that fills the page


@dataclass
class Phrase:
    """Its place is measured in the direction in which it is read."""

    text: str
    turn: int  # eighths of a circle
    left: float
    right: float
    middle: float
    height: float


def open_pdf(content: bytes) -> pdfium.PdfDocument:
    try:
        document = pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_PASSWORD:
            raise FileError(_lt("The PDF has a password. Save a copy without one.")) from None
        raise
    if len(document) > MAX_PAGES:
        raise FileError(
            _lt("The PDF has %(pages)s pages: the limit is %(limit)s.", pages=len(document), limit=MAX_PAGES)
        )
    document.init_forms()
    return document


def is_scan(page: pdfium.PdfPage) -> bool:
    objects, length = list(page.get_objects()), page.get_textpage().count_chars()
    share = min(sum(_share(one, page) for one in objects if one.type == raw.FPDF_PAGEOBJ_IMAGE), 1)
    # Some programs draw their text as outlines.
    is_drawn = length < min(sum(one.type != raw.FPDF_PAGEOBJ_TEXT for one in objects), MAX_STAMP_LENGTH)
    return is_drawn or (share > MIN_SCAN_SHARE and length < share * MAX_STAMP_LENGTH)


def is_recognised(page: pdfium.PdfPage) -> bool:
    """Whether its text is a scanner's guess: most of it is invisible, or lies beneath a picture of the whole page."""
    shown = every = 0
    for one in page.get_objects():
        if one.type == raw.FPDF_PAGEOBJ_TEXT:
            every += 1
            shown += raw.FPDFTextObj_GetTextRenderMode(one) != raw.FPDF_TEXTRENDERMODE_INVISIBLE
        elif one.type == raw.FPDF_PAGEOBJ_IMAGE and not one.container and _share(one, page) > MIN_COVER_SHARE:
            shown = 0
    return shown * 2 < every


def _share(picture: pdfium.PdfObject, page: pdfium.PdfPage) -> float:
    while picture.container:  # only the outermost is measured on the page
        picture = picture.container
    left, bottom, right, top = picture.get_bounds()
    return (right - left) * (top - bottom) / math.prod(page.get_size())


def picture_of(page: pdfium.PdfPage) -> str:
    file = io.BytesIO()
    page.render(PICTURE_PIXELS / max(page.get_size())).to_pil().convert("RGB").save(file, "JPEG", quality=80)
    return base64.b64encode(file.getvalue()).decode()


def text_of(page: pdfium.PdfPage) -> str:
    phrases = sorted([*_phrases(page), *_entries(page)], key=lambda phrase: (phrase.turn, -phrase.middle))
    lines: list[list[Phrase]] = []
    for phrase in phrases:
        if not lines or not _is_level(lines[-1][0], phrase):
            lines.append([])
        lines[-1].append(phrase)
    lines = [sorted(line, key=lambda phrase: phrase.left) for line in lines]
    # The width of a character: small enough that no text pushes its neighbour into the next column.
    rooms = [(next_.left - one.left) / (len(one.text) + 2) for line in lines for one, next_ in pairwise(line)]
    height = statistics.median([phrase.height for phrase in phrases] or [0])
    step = max(min([height * 0.5, *(room for room in rooms if room > height * 0.22)]), 1)
    margins = {one.turn: one.left for one in sorted(phrases, key=lambda phrase: -phrase.left)}
    texts = []
    for line in lines:
        text = ""
        for phrase in line:
            text = (
                text.ljust(min(round((phrase.left - margins[phrase.turn]) / step), 1000)) + phrase.text.strip() + "  "
            )
        texts.append(text.rstrip())
    return textwrap.dedent("\n".join(texts))


def _is_level(first: Phrase, second: Phrase) -> bool:
    return first.turn == second.turn and abs(first.middle - second.middle) <= min(first.height, second.height) / 2


def _placed(text: str, box: tuple[float, ...], turn: int) -> Phrase:
    upright = complex(math.cos(turn * math.pi / 4), math.sin(turn * math.pi / 4))
    first, second = complex(*box[:2]) * upright, complex(*box[2:]) * upright
    left, right = sorted((first.real, second.real))
    return Phrase(text, turn, left, right, (first + second).imag / 2, abs((first - second).imag))


def _phrases(page: pdfium.PdfPage) -> list[Phrase]:
    characters = page.get_textpage()
    phrases: list[Phrase] = []
    last, has_space = None, False
    for index in range(characters.count_chars()):
        character = chr(raw.FPDFText_GetUnicode(characters, index)).replace("\2", "-")  # PDFium's hyphen
        if character.isspace():
            # Those that PDFium adds say nothing of whether a gap parts two words or two columns.
            has_space = has_space or not raw.FPDFText_IsGenerated(characters, index)
            continue
        turn = round(raw.FPDFText_GetCharAngle(characters, index) * 4 / math.pi) % 8
        new = _placed(character, characters.get_charbox(index, loose=True), turn)
        gap = max(new.left - last.right, last.left - new.right) if last and _is_level(last, new) else math.inf
        if gap <= new.height * (0.65 if has_space else 0.33):
            phrases[-1].text += " " * (has_space or gap > new.height * 0.13) + character
            phrases[-1].left = min(phrases[-1].left, new.left)
        else:
            phrases.append(new)
        last, has_space = new, False
    return phrases


def _entries(page: pdfium.PdfPage) -> Iterator[Phrase]:
    """What was filled into a form or typed onto the page, which is no part of the page's text."""
    form, box, buffer = page.formenv, raw.FS_RECTF(), (raw.FPDF_WCHAR * 20_000)()
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        entry = raw.FPDFPage_GetAnnot(page, index)
        field = raw.FPDFAnnot_GetFormFieldType(form, entry) if form else -1
        if field in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON):
            text = "x" if raw.FPDFAnnot_IsChecked(form, entry) else " "
        elif field >= 0:
            size = raw.FPDFAnnot_GetFormFieldValue(form, entry, buffer, len(bytes(buffer)))
            text = bytes(buffer)[:size].decode("utf-16-le", "replace")
        elif raw.FPDFAnnot_GetSubtype(entry) in (raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_WIDGET):
            key = b"V" if raw.FPDFAnnot_HasKey(entry, b"V") else b"Contents"
            size = raw.FPDFAnnot_GetStringValue(entry, key, buffer, len(bytes(buffer)))
            text = bytes(buffer)[:size].decode("utf-16-le", "replace")
        else:
            continue
        if not raw.FPDFAnnot_GetFlags(entry) & raw.FPDF_ANNOT_FLAG_HIDDEN and raw.FPDFAnnot_GetRect(entry, box):
            text = " ".join(text.rstrip("\0").splitlines())
            yield _placed(f"[{text}]", (box.left, box.bottom, box.right, box.top), page.get_rotation() // -45 % 8)
