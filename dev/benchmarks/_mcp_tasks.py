"""Every third everyday question, as the one query that answers it on each server. The queries are model-written.

SAM gets the screen's address. The peer reads no addresses, so it gets the screen's filter for nothing.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ...core.flow import Json
from ...tests.shared_cases import case_url, evaluate, load_cases, user_env

Call = tuple[str, Json]


@dataclass(frozen=True)
class Task:
    name: str
    login: str
    expected: Any
    ours: list[Call]  # a look at the fields, then the query
    theirs: list[Call]

    def is_answered_by(self, result: Json) -> bool:
        rows = result.get("records") or result.get("groups") or [result.get("record")]
        found = {round(leaf, 2) if isinstance(leaf, float) else leaf for leaf in _leaves(rows)}
        if not isinstance(self.expected, list):
            return len(rows) == 1 and self.expected in found
        pairs = [re.fullmatch(r"(.+): ([\d.]+)", item) for item in self.expected]
        wanted = {part for pair in pairs if pair for part in (pair[1], float(pair[2]))} or set(self.expected)
        return len(rows) == len(self.expected) and wanted <= found


def tasks(env: Any) -> list[Task]:
    result = []
    for case in load_cases("everyday")[::3]:
        own_env, url, model = user_env(env, case["login"]), case_url(env, case), case["model"]
        (our_tool, ours), (their_tool, theirs) = _queries(own_env)[case["id"]]
        our_calls = [("odoo_screen", {"url": url}), (our_tool, {"url": url, **ours})]
        their_calls = [("get_fields", {"model": model}), (their_tool, {"model": model, **theirs})]
        result.append(Task(case["id"], case["login"], evaluate(own_env, case), our_calls, their_calls))
    return result


def _queries(env: Any) -> dict[str, tuple[Call, Call]]:
    mine, deals = ["user_id", "=", env.uid], ["type", "=", "opportunity"]
    project = ["project_id", "=", env.ref("project.project_project_2").id]
    open_tasks = [project, ["has_template_ancestor", "=", False], ["is_closed", "=", False]]
    # The peer works in all of the user's companies.
    company = ["company_id", "=", env.company.id]
    invoices = [["move_type", "in", ["out_invoice", "out_receipt"]], company]
    receipt = {"record_id": env.ref("stock.incomming_shipment2").id, "fields": ["partner_id"]}
    return {
        "p01": _aggregate([deals, mine], [["stage_id.name", "=", "Proposition"]]),
        "p07": _aggregate([], [deals], "expected_revenue:sum", "user_id", scope="all"),
        "p13": _search([mine], [["state", "in", ["draft", "sent"]]]),
        "p19": _aggregate([["state", "=", "purchase"]], [], "amount_total:avg"),
        "p25": _aggregate([["picking_type_code", "=", "outgoing"]], [["state", "=", "done"]]),
        "p31": (("odoo_read", {"fields": ["partner_id"]}), ("get_record", receipt)),
        "p37": _search(invoices, [["amount_total", "<", 1500]]),
        "p43": _search(open_tasks, [["user_ids", "=", False]]),
        "p49": _search([company, ["wage", ">", 0]], [], order="wage desc", limit=3),
        "p55": _search([], [["is_company", "=", True], ["city", "=", "Tracy"]]),
    }


def _search(screen: list, domain: list, **more: Any) -> tuple[Call, Call]:
    both = {"fields": ["name"], **more}
    return ("odoo_search", _given(domain=domain, **both)), ("search_records", _given(domain=screen + domain, **both))


def _aggregate(screen: list, domain: list, measure: str = "", group: str = "", scope: str = "") -> tuple[Call, Call]:
    measures, groups = measure.split(), group.split()
    ours = _given(domain=domain, measures=measures, group_by=groups, scope=scope)
    theirs = _given(domain=screen + domain, aggregates=measures, groupby=groups)
    return ("odoo_aggregate", ours), ("aggregate_records", theirs)


def _given(**arguments: Any) -> Json:
    return {name: value for name, value in arguments.items() if value}


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, dict):
        value = list(value.values())
    if not isinstance(value, list):
        yield value
        return
    for item in value:
        yield from _leaves(item)
