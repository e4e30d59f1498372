"""What a deployer should know about a workflow before it is sent."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ..flow import Json
from ..text import shorten, storable
from .api_body import credentials_of
from .files import strings
from .node_type import BASE, LANGCHAIN, STICKY_NOTE, Catalogue, nested_properties
from .references import CODE_PARAMETERS
from .visibility import Scope, is_expression

RUNS_ANYTHING = re.compile(rf"({BASE}|{LANGCHAIN})\.(code|toolCode|function|functionItem|executeCommand|ssh)(Tool)?")
HOST = re.compile(r"\b[a-z][a-z0-9+]{1,15}://(?:[^\s/\\?#\"']{0,300}@)?([^\s/\\?#\"'<>`),]+)", re.IGNORECASE)
ADDRESS_KEY = re.compile(r"(url|uri|endpoint|host)$", re.IGNORECASE)


@dataclass(frozen=True)
class Review:
    """Lines for the deployer. ``computed`` are the nodes whose address is known only when they run."""

    code: list[str]
    hosts: list[str]
    computed: list[str]
    credentials: list[str]
    unknown: list[str]

    @classmethod
    def of(cls, body: Json, catalogue: Catalogue) -> "Review":
        steps = [node for node in body["nodes"] if node["type"] != STICKY_NOTE]
        hosts: dict[str, list[str]] = {}
        for node in steps:
            for host in sorted(set(_hosts(node["parameters"]))):
                hosts.setdefault(host, []).append(node["name"])
        return cls(
            code=[node["name"] for node in steps if _runs_code(node, catalogue)],
            hosts=[storable(f"{host} ({', '.join(names)})") for host, names in sorted(hosts.items())],
            computed=[
                node["name"] for node in steps if any(map(_is_computed, strings(node["parameters"], ADDRESS_KEY)))
            ],
            credentials=[
                storable(f"{value.get('name') or value.get('id')} [{kind}] ({node['name']})")
                for node in steps
                for kind, value in credentials_of(node).items()
            ],
            unknown=[f"{node['name']} ({node['type']})" for node in steps if not catalogue(node["type"])],
        )


def _runs_code(node: Json, catalogue: Catalogue) -> bool:
    node_type = catalogue(node["type"])
    properties = nested_properties(Scope.of(node_type, node).visible()) if node_type else ()
    editors = {prop.get("typeOptions", {}).get("editor") for prop in properties}
    has_code = set(node["parameters"]) & CODE_PARAMETERS - {"html", "code"}
    return bool(RUNS_ANYTHING.fullmatch(node["type"]) or has_code or editors & {"codeNodeEditor", "jsEditor"})


def _hosts(parameters: Json) -> Iterator[str]:
    for text in strings(parameters):
        yield from (host.lower() for host in HOST.findall(text) if "{" not in host)
    for address in strings(parameters, ADDRESS_KEY):
        if address and "://" not in address and not is_expression(address):
            yield shorten(address.partition("/")[0].rpartition("@")[2].lower())


def _is_computed(address: str) -> bool:
    return is_expression(address) and "{{" in address and not re.match(r"=\w+://[^/{]+/", address)
