"""A DOCX file as Markdown."""

import io
import re
import zipfile

import anydoc
from lxml import etree

_HIDDEN = "w:rPr/w:vanish[not(@w:val='0' or @w:val='false')]"
# Without a sign of their own, these would join the figures on either side into one.
_SIGNS = {
    "//w:r/w:noBreakHyphen": "-",
    "//w:r/w:tab": "\u2192",
    "//w:r[w:rPr/w:vertAlign/@w:val='superscript']/w:t[1]": "^",
}


def markdown(content: bytes) -> str:
    """anydoc would show hidden text, and skip headers, footers and some signs, so it gets a mended copy."""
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
        for path, sign in _SIGNS.items():
            for element in tree.xpath(path, namespaces=word):
                element.tag, element.text = f"{{{word['w']}}}t", sign + (element.text or "")
        if name.startswith(("word/header", "word/footer")):
            etree.strip_tags(tree, "{*}hyperlink")  # its id means another link in the body
            place = 0 if "header" in name else len(body)
            body[place:place] = list(tree)
    with zipfile.ZipFile(copy, "w") as mended:
        for name, part in parts.items():
            mended.writestr(name, etree.tostring(trees[name]) if name in trees else part)
    return anydoc.to_markdown_bytes(copy.getvalue(), "docx", ocr="reject")  # the other choice uploads a file
