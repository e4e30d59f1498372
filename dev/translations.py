"""The translation template."""

import warnings
from io import BytesIO

from odoo.api import Environment
from odoo.tools.translate import trans_export

from . import home

TEMPLATE = home.CHECKOUT / "i18n" / f"{home.ADDON}.pot"


def export(env: Environment) -> str:
    with BytesIO() as buffer, warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # Odoo's JavaScript extractor uses Babel's internals
        trans_export(None, [home.ADDON], buffer, "po", env)
        return buffer.getvalue().decode()


def renew(env: Environment) -> None:
    TEMPLATE.write_text(export(env), encoding="utf-8")
