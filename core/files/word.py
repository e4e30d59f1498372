"""A DOCX file as Markdown."""

import io
import re
import zipfile

import anydoc
from lxml import etree

_HIDDEN = "w:rPr/w:vanish[not(@w:val='0' or @w:val='false')]"


def markdown(content: bytes) -> str:
    """anydoc would show hidden text and skip headers and footers, so it gets a copy that has these mended."""
    archive, copy = zipfile.ZipFile(io.BytesIO(content)), io.BytesIO()
    parts = {name: archive.read(name) for name in archive.namelist()}
    parser = etree.XMLParser(resolve_entities=False)
    names = sorted(filter(re.compile(r"word/(document|styles|header|footer|\w+notes)\d*\.xml").fullmatch, parts))
    trees = {name: etree.fromstring(parts[name], parser) for name in names}
    word = {"w": etree.QName(next(iter(trees.values()))).namespace}  # the strict format has its own
    styles = [id_ for tree in trees.values() for id_ in tree.xpath(f"w:style[{_HIDDEN}]/@w:styleId", namespaces=word)]
    hidden = f"//w:r[{_HIDDEN} or (w:rPr/w:rStyle|../w:pPr/w:pStyle)[contains($styles, concat('|', @w:val, '|'))]]"
    body = next(body for tree in trees.values() for body in tree.findall("w:body", word))
    for name, tree in trees.items():
        for run in tree.xpath(hidden, namespaces=word, styles=f"|{'|'.join(styles)}|"):
            run.clear()
        if name.startswith(("word/header", "word/footer")):
            etree.strip_tags(tree, "{*}hyperlink")  # its id means another link in the body
            place = 0 if "header" in name else len(body)
            body[place:place] = list(tree)
    with zipfile.ZipFile(copy, "w") as mended:
        for name, part in parts.items():
            mended.writestr(name, etree.tostring(trees[name]) if name in trees else part)
    return anydoc.to_markdown_bytes(copy.getvalue(), "docx")
