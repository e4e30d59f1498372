"""The two promises: what a release stored opens in today's code, and programs written against it still run."""

import re
from dataclasses import replace
from pathlib import Path

from .. import home
from ..setup import databases, n8n_packages, release
from ..setup.instance import Instance
from .probing import expect_quiet, probe

MANIFEST = {"version": "19.0.1.0.0", "author": "SAM contributors", "license": "LGPL-3"}
# Stands for OCA's ai_tool addon, which has a table under the name that the release gave its tools' base.
RIVAL = """
from odoo import fields, models


class AiTool(models.Model):
    _name = "ai.tool"
    _description = "A Tool of Another Addon"

    name = fields.Char()
"""
RIVAL_ACCESS = "id,name,model_id:id,group_id:id,perm_read\naccess_ai_tool,ai.tool,model_ai_tool,base.group_user,1\n"


def check(odoo: Instance, folder: Path) -> None:
    released, others, kept = release.addons_path(), folder / "others", str(folder / "stored.json")
    _write_others(others, released / home.ADDON)
    before = replace(odoo, exported={"ODOO_ADDONS_PATH": f"{released},{others}", **n8n_packages.catalogue()})
    after = replace(odoo, exported={"ODOO_ADDONS_PATH": f"{home.addons_path()},{others}"})
    with databases.scratch(odoo, databases.template(odoo, databases.APPS)) as database:
        before.load(database, "--init=sam_countries", "--with-demo")
        probe(before, database, "store", kept)
        _follow_the_changelog(others / "sam_countries" / "models.py")
        expect_quiet(after.load(database, f"--update={home.ADDON}"))
        probe(after, database, "read_back", kept)
        expect_quiet(after.load(database, "--init=ai_tool", "--update=sam_countries"))
        probe(after, database, "call_as_released")


def check_second(odoo: Instance, folder: Path) -> None:
    keys = str(folder / "keys.json")
    before = replace(odoo, exported={"ODOO_ADDONS_PATH": str(release.addons_path(release.SECOND_COMMIT))})
    with databases.scratch(odoo, databases.template(odoo, databases.APPS)) as database:
        before.load(database, f"--init={home.ADDON}", "--with-demo")
        probe(before, database, "store_proposals")
        probe(before, database, "store_files", keys)
        probe(before, database, "store_secrets")
        expect_quiet(odoo.load(database, f"--update={home.ADDON}"))
        probe(odoo, database, "read_proposals")
        probe(odoo, database, "keeps_secrets")
        probe(odoo, database, "read_files", keys)


def _follow_the_changelog(tool: Path) -> None:
    tool.write_text(tool.read_text(encoding="utf-8").replace('["ai.tool"]', '["ai.sam.tool"]'), encoding="utf-8")


def _write_others(folder: Path, released: Path) -> None:
    page = (released / "docs" / "extending.md").read_text(encoding="utf-8")
    tool, domain = re.findall(r"(?s)```\w+\n(.*?)```", page)
    _write_addon(folder / "sam_countries", home.ADDON, tool, {"domain.xml": domain})
    _write_addon(folder / "ai_tool", "base", RIVAL, {"ir.model.access.csv": RIVAL_ACCESS})


def _write_addon(folder: Path, depends: str, models: str, data: dict[str, str]) -> None:
    folder.mkdir(parents=True)
    manifest = {**MANIFEST, "name": folder.name, "depends": [depends], "data": list(data)}
    files = {"__manifest__.py": repr(manifest), "__init__.py": "from . import models\n", "models.py": models, **data}
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
