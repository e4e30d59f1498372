"""Files, made by the libraries that write them for real."""

import io
import zipfile

import xlsxwriter
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas


def pdf(*pages, **options):
    """A page without text gets a picture, as a scan has."""
    file = io.BytesIO()
    canvas = Canvas(file, **options)
    for page in pages:
        for number, line in enumerate(page.splitlines()):
            canvas.drawString(40, 800 - 14 * number, line)
        if not page:
            canvas.drawImage(ImageReader(io.BytesIO(png())), 40, 700)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def png():
    file = io.BytesIO()
    Image.new("RGB", (40, 30), "teal").save(file, "PNG")
    return file.getvalue()


def xlsx(**sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "dd/mm/yyyy"}) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return file.getvalue()


def docx(body):
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    return archive(
        "word/document.xml", [f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>'.encode()]
    )


def archive(name, chunks):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as packed, packed.open(name, "w") as member:
        for chunk in chunks:
            member.write(chunk)
    return file.getvalue()
