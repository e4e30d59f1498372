"""What a model is told of a file that comes with a message."""

from ..llm.fence import delimit
from .limits import MAX_SCANNED_PAGES
from .shapes import SHEETS, Excerpt, Kind


def mention(id_: int, name: str, opening: Excerpt) -> str:
    facts = [f"attachment id {id_}", delimit(name), opening.kind]
    if opening.pages:
        facts.append(f"{opening.pages} page(s)")
    return f"[The user added a file: {', '.join(facts)}]"


def introduce(id_: int, name: str, opening: Excerpt, room: int) -> str:
    """With its first pages, if they fit ``room`` characters."""
    lines = [mention(id_, name, opening)]
    if opening.kind == Kind.PDF and opening.scans:
        pages = ", ".join(map(str, opening.scans[:MAX_SCANNED_PAGES]))
        lines.append(f"[Pictures of these pages go with it: {pages}. Unless you see them here, say that you cannot.]")
    if opening.kind in (Kind.IMAGE, Kind.SCAN):
        lines.append("[It is a picture. Unless you are shown it here, say that you cannot see it.]")
    if len(opening.text) > room:
        lines.append("[odoo_attachment reads it.]")
    elif opening.text:
        lines.append(delimit(opening.text))
        if opening.next_offset:
            lines.append(f"[That is its beginning. odoo_attachment reads on from offset {opening.next_offset}.]")
    if opening.kind in SHEETS:
        lines.append(f"[{as_table(id_)}]")
    else:
        lines.append(f'[A step of odoo_change with "attach":[{id_}] keeps it on that record.]')
    return "\n".join(lines)


def as_table(id_: int) -> str:
    return (
        f'To count, add or compare its rows, give odoo_analyze the table {{"attachment":{id_}}}. '
        "Its columns are the headers in lower case, with _ between words. 15% is 15 there, and a duration is in hours."
    )
