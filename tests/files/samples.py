"""Files, made by the libraries that write them for real."""

import io
import zipfile

import xlsxwriter
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

VENDOR = "application/vnd.openxmlformats"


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


def drawn(draw, **options):
    """A PDF of what ``draw`` puts on its canvas."""
    file = io.BytesIO()
    canvas = Canvas(file, **options)
    draw(canvas)
    canvas.save()
    return file.getvalue()


def stamped_scan(canvas):
    canvas.drawImage(ImageReader(io.BytesIO(png())), 0, 0, 595, 842)
    canvas.drawString(40, 20, "Received 2026-01-31")
    canvas.showPage()


def recognised_scan(canvas):
    canvas.drawImage(ImageReader(io.BytesIO(png())), 0, 0, 595, 842)
    text = canvas.beginText(40, 800)
    text.setTextRenderMode(3)  # invisible
    text.textLines(["Copy paper and other things for the office"] * 20 + ["Total 87.20"])
    canvas.drawText(text)
    canvas.showPage()


def xlsx(edit=None, **sheets):
    """A cell may be a pair of a value and its number format. ``edit`` gets the workbook last."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "dd/mm/yyyy"}) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for number, row in enumerate(rows):
                for index, cell in enumerate(row):
                    if isinstance(cell, tuple):
                        sheet.write(number, index, cell[0], workbook.add_format({"num_format": cell[1]}))
                    else:
                        sheet.write(number, index, cell)
        if edit:
            edit(workbook)
    return file.getvalue()


def docx(body, is_strict=False, **parts):
    """``parts`` are the content of others, such as ``numbering`` or ``header``."""
    word = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    links = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    package = "http://schemas.openxmlformats.org/package/2006"
    if is_strict:
        word = "http://purl.oclc.org/ooxml/wordprocessingml/main"
        links = "http://purl.oclc.org/ooxml/officeDocument/relationships"

    def relationships(targets):
        each = (f'<Relationship Id="{kind}" Type="{links}/{kind}" Target="{to}"/>' for kind, to in targets.items())
        return f'<Relationships xmlns="{package}/relationships">{"".join(each)}</Relationships>'

    file, types = io.BytesIO(), f'<Default Extension="rels" ContentType="{VENDOR}-package.relationships+xml"/>'
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("_rels/.rels", relationships({"officeDocument": "word/document.xml"}))
        packed.writestr("word/_rels/document.xml.rels", relationships({name: f"{name}.xml" for name in parts}))
        for name, xml in {"document": f"<w:body>{body}</w:body>", **parts}.items():
            tag = {"header": "hdr", "footer": "ftr"}.get(name, name)
            packed.writestr(f"word/{name}.xml", f'<w:{tag} xmlns:w="{word}" xmlns:r="{links}">{xml}</w:{tag}>')
            kind = f"{VENDOR}-officedocument.wordprocessingml.{name.replace('document', 'document.main')}+xml"
            types += f'<Override PartName="/word/{name}.xml" ContentType="{kind}"/>'
        packed.writestr("[Content_Types].xml", f'<Types xmlns="{package}/content-types">{types}</Types>')
    return file.getvalue()


def contract(is_strict=False):
    def run(text, look=""):
        return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'

    def clause(text, level):
        return f'<w:p><w:pPr><w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="1"/></w:numPr></w:pPr>{run(text)}</w:p>'

    def row(*cells):
        each = (f"<w:tc><w:tcPr>{look}</w:tcPr><w:p>{run(text)}</w:p></w:tc>" for text, look in cells)
        return f"<w:tr>{''.join(each)}</w:tr>"

    levels = "".join(
        f'<w:lvl w:ilvl="{level}"><w:start w:val="{start}"/><w:numFmt w:val="decimal"/>'
        f'<w:lvlText w:val="{text}"/></w:lvl>'
        for level, (start, text) in enumerate([(4, "Article %1"), (1, "%1.%2")])
    )
    price = run("Price ") + run("floor 70 ", "<w:vanish/>") + run("margin 20 ", '<w:rStyle w:val="Private"/>')
    price += run("100", "<w:strike/>") + run(" 90", '<w:vanish w:val="0"/>')
    price += '<w:del w:id="1" w:author="A"><w:r><w:delText>80</w:delText></w:r></w:del>'
    price += '<w:r><w:endnoteReference w:id="2"/></w:r>'
    table = "<w:tblGrid>" + '<w:gridCol w:w="2000"/>' * 3 + "</w:tblGrid>"
    table += row(("Desk", '<w:vMerge w:val="restart"/>'), ("Oak", ""), ("120", ""))
    table += row(("", "<w:vMerge/>"), ("Pine", ""), ("80", ""))
    table += row(("Both", '<w:gridSpan w:val="2"/>'), ("200", ""))
    body = f"{clause('Payment', 0)}{clause('Thirty days', 1)}<w:p>{price}</w:p>{clause('Late fee', 1)}"
    body += f'<w:tbl>{table}</w:tbl><w:sectPr><w:footerReference w:type="default" r:id="footer"/></w:sectPr>'
    return docx(
        body,
        is_strict,
        numbering=f'<w:abstractNum w:abstractNumId="1">{levels}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="1"/></w:num>',
        styles='<w:style w:type="character" w:styleId="Private"><w:name w:val="Private"/>'
        "<w:rPr><w:vanish/></w:rPr></w:style>",
        endnotes=f'<w:endnote w:id="2"><w:p>{run("Without tax")}</w:p></w:endnote>',
        footer=f"<w:p>{run('IBAN BE71')}</w:p>",
    )


def archive(name, chunks):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as packed, packed.open(name, "w") as member:
        for chunk in chunks:
            member.write(chunk)
    return file.getvalue()
