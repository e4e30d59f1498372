from ..secrets import strip_tokens
from ..text import to_json


def delimit(value: object) -> str:
    """What people stored, as one line of a prompt. It cannot close the tag or start a line of its own."""
    return "<data>" + strip_tokens(to_json(value)).replace("</", "<\\/") + "</data>"
