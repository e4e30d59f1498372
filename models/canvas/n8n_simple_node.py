import base64
import hashlib
import json
import logging
import re
from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path

from odoo import api, fields, models, tools
from odoo.exceptions import UserError
from odoo.fields import Domain

from ...core.canvas.catalogue import Entry, Package, read_catalogue
from ...core.canvas.issues import facts_of
from ...core.canvas.node_type import TOOL_SUFFIX, Catalogue, NodeType
from ...core.canvas.search import Candidate, operation_labels, rank
from ...core.flow import Json
from ...core.text import shorten, storable
from ..tools.errors import for_user

_logger = logging.getLogger(__name__)

PALETTE_SIZE = 60


class N8nSimpleNode(models.Model):
    _name = "n8n.simple.node"
    _description = "n8n Node Type"
    _order = "name, id"
    _hidden_from_sam = ("definition", "checksum", "glyph")  # canvas_node_types gives the definition in bounded parts
    _rec_names_search = ["name", "node_id", "aliases"]

    name = fields.Char(required=True)
    display_name = fields.Char(compute="_compute_display_name", store=True)
    node_id = fields.Char("Type Id", required=True)
    description = fields.Char()
    is_trigger = fields.Boolean("Trigger")
    is_retired = fields.Boolean("Retired", help="n8n still runs it, but no longer offers it for new workflows.")
    active = fields.Boolean(default=True)
    supplier_id = fields.Many2one("n8n.simple.supplier", "Supplier Record", index=True, ondelete="restrict")
    supplier = fields.Char(related="supplier_id.name", string="Supplier", store=True)
    category = fields.Char()
    categories = fields.Char("All Categories")
    package = fields.Char()
    version = fields.Char()
    aliases = fields.Text()
    operations = fields.Text()
    icon = fields.Binary(attachment=False)
    glyph = fields.Char(help="The name of n8n's built-in icon, for a type without an image.")
    definition = fields.Text(prefetch=False, help="n8n's descriptions of the type, as JSON.")
    checksum = fields.Char()

    _node_id_unique = models.Constraint("UNIQUE (node_id)", "This node type is in the catalogue already.")

    @api.model
    def search_palette(self, text: str = "", category: str = "", output: str = "") -> Json:
        """``output`` is a kind of AI port, for which only the types that plug in are listed."""
        rows = self._find(text, category)
        if output:
            rows = list(islice(self._plugging_into(output, rows), PALETTE_SIZE + 1))
        types = self.browse(row["id"] for row in rows[:PALETTE_SIZE])
        categories = self._categories()
        return {
            "types": [row | record._look() for row, record in zip(rows, types, strict=False)],
            "total": len(rows),
            "categories": categories,
            "missing": not self.search_count([], limit=1) and self._how_to_load(),
        }

    def _plugging_into(self, kind: str, rows: list[Json]) -> Iterator[Json]:
        mentions = Domain("definition", "like", kind)
        if kind == "ai_tool":
            mentions |= Domain("definition", "like", "usableAsTool")
        likely, catalogue = set(self.search(mentions).ids), self._catalogue()
        for row in (row for row in rows if row["id"] in likely):
            for type_id in (row["node_type"], row["node_type"] + TOOL_SUFFIX):
                node_type = catalogue(type_id)
                node = {"type": type_id, "typeVersion": node_type and node_type.default_version}
                if facts_of(node, catalogue).outputs.of_type(kind):
                    yield row | {"node_type": type_id}
                    break

    def _look(self) -> Json:
        image = f"/web/image/{self._name}/{self.id}/icon?unique={self.checksum}"
        return {"label": self.name, "glyph": self.glyph, "image": not self.glyph and image}

    def _how_to_load(self) -> str:
        return self.env._(
            "No n8n node types are loaded. An administrator can run `npm pack n8n-nodes-base` and upload that file "
            "in SAM > Configuration > Load n8n Catalogue."
        )

    def _catalogue(self) -> Catalogue:
        """Looks types up by id, the tool variants that a running n8n generates included."""

        @cache
        def find(type_id: str) -> NodeType | None:
            if record := self.search_fetch([("node_id", "=", storable(type_id))], ["checksum"]):
                return record._node_type(record.checksum)
            base = type_id.removesuffix(TOOL_SUFFIX)
            plain = find(base) if base != type_id and not base.endswith(TOOL_SUFFIX) else None
            return plain and plain.as_tool

        return find

    @tools.ormcache("self.id", "checksum")
    def _node_type(self, checksum: str) -> NodeType | None:
        return NodeType(self.node_id, json.loads(self.definition)) if self.definition else None

    def _candidates(self) -> list[Candidate]:
        offered = self.search_fetch([("is_retired", "=", False)], ["checksum"])
        return offered._index(hash(tuple(offered.mapped("checksum"))))

    @tools.ormcache("self._ids", "checksums")
    def _index(self, checksums: int) -> list[Candidate]:
        return [Candidate.of(record._row(), record.aliases or "", record.operations or "") for record in self]

    def _row(self) -> Json:
        return {
            "id": self.id,
            "node_type": self.node_id,
            "name": self.name,
            "description": shorten(self.description or "", 120),
            "is_trigger": self.is_trigger,
            "category": self.categories or "",
        }

    def _categories(self) -> list[str]:
        return sorted({name for item in self._candidates() for name in item.row["category"].split(", ") if name})

    def _find(self, text: str, category: str = "") -> list[Json]:
        """Best first. Besides n8n's categories there are "trigger" and "action"."""
        candidates, wanted = self._candidates(), category.strip().casefold()
        if wanted.removesuffix("s") in ("trigger", "action"):
            candidates = [item for item in candidates if item.row["is_trigger"] == wanted.startswith("trigger")]
        elif wanted:
            names = {name for name in self._categories() if wanted in name.casefold()}
            names = {name for name in names if name.casefold() == wanted} or names
            candidates = [item for item in candidates if names.intersection(item.row["category"].split(", "))]
        return rank(candidates, text) if text.strip() else [item.row for item in candidates]

    def _nearest(self, type_id: str) -> list[str]:
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", type_id.rpartition(".")[2])
        return [row["node_type"] for row in self._find(spaced)[:5]]

    def _load_folder(self, path: str | Path) -> None:
        archives = sorted(Path(path).glob("*.tgz"))
        if not archives:
            raise UserError(self.env._("There is no .tgz package in %(path)s.", path=path))
        for archive in archives:
            _logger.info("%s", self._load_file(archive.read_bytes()))

    def _load_file(self, content: bytes) -> str:
        with for_user(self.env):
            return self._load_package(read_catalogue(content))

    def _load_package(self, package: Package) -> str:
        """Updates in place, and says what was loaded and under which licence."""
        ids = [entry.node_type.id for entry in package.entries]
        known = self.with_context(active_test=False).search([("node_id", "in", ids)]).grouped("node_id")
        suppliers = self.supplier_id._ids_by_name({storable(entry.supplier) for entry in package.entries})
        new = []
        for entry in package.entries:
            values = _values(entry) | {"supplier_id": suppliers[storable(entry.supplier)], "active": True}
            record = known.get(entry.node_type.id)
            if record and not package.name:
                # A bare nodes.json has no icons and no folders, so what a package brought stays.
                values = {key: value for key, value in values.items() if key not in ("icon", "glyph", "supplier_id")}
            if not record:
                new.append(values)
            elif (record.checksum, record.active) != (values["checksum"], True):
                record.write(values)
        self.create(new)
        if package.name:
            self.search([("package", "=", package.name), ("node_id", "not in", ids)]).active = False
        self.supplier_id.with_context(active_test=False).search([("node_ids", "=", False)]).unlink()
        self.env["nodes"]._link_types()
        return self._report(package, len(new))

    def _report(self, package: Package, new: int) -> str:
        counts = self.env._("Loaded %(count)s node types, %(new)s of them new.", count=len(package.entries), new=new)
        licence = self.env._("n8n's own packages are under its Sustainable Use License.")
        source = f"{package.name} {package.version}: " if package.name else ""
        return f"{source}{counts} {licence}"


def _values(entry: Entry) -> Json:
    node_type = entry.node_type
    description, definition = node_type.describe(), json.dumps(node_type.descriptions, separators=(",", ":"))
    codex = description.get("codex", {})
    categories = [name.strip() for name in codex.get("categories", ())]
    texts = {
        "name": node_type.label or node_type.id,
        "node_id": node_type.id,
        "package": node_type.id.rpartition(".")[0],
        "description": description.get("description", ""),
        "category": next(iter(categories), ""),
        "categories": ", ".join(categories),
        "version": node_type.default_version,
        "aliases": "\n".join(codex.get("alias", ())),
        "operations": "\n".join(operation_labels(node_type)),
        "glyph": "" if entry.icon else description.get("icon") or "node",
    }
    return {key: storable(text) or False for key, text in texts.items()} | {
        "is_trigger": node_type.is_trigger,
        "is_retired": bool(description.get("hidden")),
        "icon": entry.icon and base64.b64encode(entry.icon),
        "definition": definition,
        "checksum": hashlib.sha256(definition.encode() + (entry.icon or b"")).hexdigest()[:16],
    }
