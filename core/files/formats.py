"""What a file is. Each library is imported where it is needed, as all are slow to load."""

import io
import re
import zipfile

from ..translator import _lt
from .limits import MAX_UNPACKED_BYTES, MEGABYTE, FileError
from .shapes import Kind

_IMAGE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP", re.DOTALL)
_UNKNOWN = _lt("SAM cannot read this kind of file. It reads PDF, DOCX, XLSX, CSV, text and pictures.")
# In which Windows writes text, outside western Europe and the Americas.
_CODE_PAGES = {
    "cp874": "TH",
    "cp932": "JP",
    "cp949": "KR",
    "cp950": "HK MO TW",
    "cp1250": "AL BA CZ HR HU ME PL RO RS SI SK",
    "cp1251": "BG BY KG KZ MK MN RU TJ UA",
    "cp1253": "CY GR",
    "cp1254": "AZ TR",
    "cp1255": "IL",
    "cp1256": "AE BH DZ EG IQ IR JO KW LB LY MA OM QA SA SY TN YE",
    "cp1257": "EE LT LV",
    "cp1258": "VN",
    "gb18030": "CN",
}
_CODE_PAGE_OF = {country: page for page, countries in _CODE_PAGES.items() for country in countries.split()}


def kind_of(content: bytes, name: str = "") -> Kind:
    """By the content. The name only tells a CSV from other text."""
    import anydoc

    if content.lstrip().startswith(b"%PDF-"):
        return Kind.PDF
    if _IMAGE.match(content):
        return Kind.IMAGE
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise FileError(_lt("This Office file is old, or has a password. Save it as XLSX or DOCX, without one."))
    if not content.startswith(b"PK\x03\x04"):
        return Kind.CSV if name.lower().endswith((".csv", ".tsv")) else Kind.TEXT
    # zipfile gives no more of a member than this size, so a false one gains nothing.
    if sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(content)).infolist()) > MAX_UNPACKED_BYTES:
        raise FileError(_lt("The file unpacks to more than %(limit)s MB.", limit=MAX_UNPACKED_BYTES // MEGABYTE))
    format_ = anydoc.format_from_bytes(content)
    if format_ in (Kind.XLSX, Kind.DOCX):
        return Kind(format_)
    if format_ in ("ods", "odt"):
        raise FileError(_lt("SAM cannot read an OpenDocument file. Save it as XLSX or DOCX."))
    raise FileError(_UNKNOWN)


def image_type(content: bytes) -> str:
    from PIL import Image

    with Image.open(io.BytesIO(content)) as image:
        image.verify()
        # A phone's photo may hold several pictures, and is a JPEG all the same.
        return "image/jpeg" if image.format == "MPO" else Image.MIME[str(image.format)]


def decode(content: bytes, country: str | None) -> str:
    """What is not Unicode is in the code page of ``country``. With None, it is in the encoding that it declares."""
    from bs4.dammit import UnicodeDammit

    code_pages = [] if country is None else [_CODE_PAGE_OF.get(country, "cp1252")]
    text = str(UnicodeDammit(content, user_encodings=["utf-8", *code_pages]).unicode_markup)
    if "\0" in text and re.search("[\1-\6]", text):
        raise FileError(_UNKNOWN)
    return text.replace("\0", "").rstrip("\x1a")  # exports pad and end with these
