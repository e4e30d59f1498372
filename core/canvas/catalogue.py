"""Reads node types from an npm package of n8n nodes, or from a nodes.json."""

import gzip
import io
import re
import tarfile
import zlib
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, model_validator

from ..files.limits import MEGABYTE, check_size
from ..flow import Json
from ..translator import _lt
from .errors import N8nError
from .files import read_json
from .node_type import BASE, LANGCHAIN, NodeType

MAX_UPLOAD = 64 * MEGABYTE
MAX_UNPACKED = 400 * MEGABYTE
MAX_MEMBERS = 150_000
MAX_ICON = MEGABYTE // 2
NODES, SOURCES, MANIFEST = "dist/types/nodes.json", "dist/known/nodes.json", "package.json"
ICON_URL = re.compile(r"icons/((?:@[^/]+/)?[^/]+)/(.+)")


class _Shape(BaseModel):
    """The parts of a description that SAM relies on. The description itself is stored whole."""

    model_config = ConfigDict(strict=True)


class _Conditions(_Shape):
    show: dict[str, list[Any]] = {}
    hide: dict[str, list[Any]] = {}


class _Property(_Shape):
    name: str
    type: str
    options: list[Json] = []
    typeOptions: Json = {}
    displayOptions: _Conditions = _Conditions()

    @model_validator(mode="after")
    def _check_members(self) -> "_Property":
        for option in self.options:
            members = {"collection": [option], "fixedCollection": option.get("values", [])}.get(self.type, [])
            for member in members if isinstance(members, list) else [members]:
                _Property.model_validate(member)
        return self


class _Port(_Shape):
    type: str


class _Codex(_Shape):
    categories: list[str] = []
    alias: list[str] = []


class _Description(_Shape):
    name: Annotated[str, Field(pattern=r"^[\w@/.-]{1,200}$")]
    displayName: str
    version: float | Annotated[list[float], Field(min_length=1)]
    properties: list[_Property]
    group: list[str] = []
    inputs: str | list[str | _Port] = []
    outputs: str | list[str | _Port] = []
    credentials: list[Json] = []
    defaults: Json = {}
    codex: _Codex = _Codex()


@dataclass(frozen=True)
class Entry:
    node_type: NodeType
    supplier: str
    icon: bytes | None


@dataclass(frozen=True)
class Package:
    """``name`` is set for a whole package, whose absent types are known to be gone."""

    entries: list[Entry]
    name: str | None = None
    version: str | None = None


def read_catalogue(content: bytes) -> Package:
    check_size(len(content), MAX_UPLOAD)
    if not content.startswith(b"\x1f\x8b"):
        descriptions = _descriptions(content)
        return Package(_entries(descriptions, _guess_package(descriptions), {}))
    files = _unpack(content)
    manifest = read_json(files.get(MANIFEST, b"{}"), MEGABYTE)
    if NODES not in files or not isinstance(manifest, dict) or not isinstance(manifest.get("name"), str):
        raise N8nError(
            _lt("This archive is not a package of n8n nodes: it needs package.json and %(path)s.", path=NODES)
        )
    entries = _entries(_descriptions(files[NODES]), manifest["name"], files)
    return Package(entries, manifest["name"], str(manifest.get("version", "")))


class _Unpacking(gzip.GzipFile):
    """Stops at the limit even inside a header, which tarfile would otherwise read whole."""

    def read(self, size: int | None = -1) -> bytes:
        _check_unpacked(self.tell())
        return super().read(size)


def _check_unpacked(size: int, members: int = 0) -> None:
    if size > MAX_UNPACKED or members > MAX_MEMBERS:
        limits = {"size": MAX_UNPACKED // MEGABYTE, "files": MAX_MEMBERS}
        raise N8nError(
            _lt("The archive is too large: the limit is %(size)s MB and %(files)s files unpacked.", **limits)
        )


def _unpack(content: bytes) -> dict[str, bytes]:
    """The few members that matter, in memory: nothing is written to disk."""
    files = {}
    try:
        with tarfile.open(fileobj=_Unpacking(fileobj=io.BytesIO(content)), mode="r|") as archive:
            for count, member in enumerate(archive):
                _check_unpacked(member.offset_data + member.size, count)
                path = member.name.removeprefix("./").partition("/")[2]
                wanted = path in (NODES, SOURCES, MANIFEST) or (
                    path.endswith((".svg", ".png")) and member.size < MAX_ICON
                )
                if wanted and member.isreg() and (stream := archive.extractfile(member)):
                    check_size(member.size, MAX_UPLOAD)
                    files[path] = stream.read()
    except (tarfile.TarError, OSError, EOFError, zlib.error) as error:
        raise N8nError(_lt("The archive is damaged or is not a .tgz file: %(cause)s", cause=str(error))) from error
    return files


def _descriptions(content: bytes) -> list[Json]:
    found = read_json(content, MAX_UPLOAD)
    if not isinstance(found, list) or not found:
        raise N8nError(_lt("This is not an n8n catalogue: nodes.json is a list of node descriptions."))
    try:
        TypeAdapter(list[_Description]).validate_python(found)
    except ValidationError as error:
        first = error.errors()[0]
        where = {"place": ".".join(map(str, first["loc"])), "cause": first["msg"]}
        raise N8nError(_lt("This is not an n8n catalogue. At %(place)s: %(cause)s.", **where)) from error
    return found


def _icon_url(description: Json) -> re.Match[str] | None:
    url = description.get("iconUrl")
    return ICON_URL.fullmatch(str(url.get("light") if isinstance(url, dict) else url))


def _guess_package(descriptions: list[Json]) -> str:
    """A package's own nodes.json names the package only in its icon paths."""
    named = Counter(match[1] for entry in descriptions if (match := _icon_url(entry)))
    return named.most_common(1)[0][0] if named else BASE


def _entries(descriptions: list[Json], package: str, files: dict[str, bytes]) -> list[Entry]:
    by_id = defaultdict(list)
    for entry in descriptions:
        by_id[entry["name"] if "." in entry["name"] else f"{package}.{entry['name']}"].append(entry)
    sources = read_json(files.get(SOURCES, b"{}"), MAX_UPLOAD)
    types = [NodeType(type_id, found) for type_id, found in by_id.items()]
    return [_entry(node_type, sources if isinstance(sources, dict) else {}, files) for node_type in types]


def _entry(node_type: NodeType, sources: Json, files: dict[str, bytes]) -> Entry:
    icon = _icon_url(node_type.describe())
    source = sources.get(node_type.describe()["name"])
    path = source.get("sourcePath") if isinstance(source, dict) else icon and icon[2]
    return Entry(node_type, _supplier(node_type, str(path)), _image(files.get(icon[2])) if icon else None)


def _image(content: bytes | None) -> bytes | None:
    """Odoo serves an SVG as an image only if nothing precedes its first tag."""
    if content and b"<svg" in content and not content.startswith((b"<?xml", b"\x89PNG")):
        return content[content.index(b"<svg") :]
    return content


def _supplier(node_type: NodeType, path: str) -> str:
    """n8n names no supplier, but keeps each one's nodes in a folder."""
    if node_type.id.startswith(LANGCHAIN):
        return "n8n AI"
    if "Core Nodes" in node_type.describe().get("codex", {}).get("categories", ()):
        return "n8n"
    label = node_type.label.removesuffix(" Trigger")
    folder = re.match(r"dist/nodes/([^/]+)/", path)
    if not folder:
        return label
    spelled = re.match(r"\W*".join(map(re.escape, folder[1])), label, re.IGNORECASE)
    return spelled[0] if spelled else folder[1]
