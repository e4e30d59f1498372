"""What ``./sam test install`` runs inside Odoo. It is loaded by path, because a wheel has no ``dev``."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from odoo.api import Environment
from odoo.modules import get_module_path

from odoo.addons.ai_sam_base.tests.scripted_model import API_KEY, Answer, ScriptedModel, call, say, tool_results

ADDON = "ai_sam_base"
ANSWER = "Hello from the scripted model."
EDITED = {"name": "People we know", "guidance": "Always name the company too.", "related_models": "res.country"}
INVOICES = {"url": "/odoo/customer-invoices"}
UNPAID = {"model": "account.move", "measures": ["amount_residual:sum"]}
SETTINGS = {"model_assistant": "chosen-model", "turns_per_hour": "77", "criteria_limit": "12"}
GUIDANCE = "Always name the company too."
N8N_URL = "https://n8n.example"
FEATURES = {"canvas", "criteria", "blueprint"}
SCOPES = ("sam", "sam_mcp", "sam_mcp_read")
SHEET = b"product,price\nZeta Desk,125\n"
# Shipped data, which an upgrade may improve.
RENEWED = ("ai.location.domain", "ai.location.action", "n8n.simple.node", "n8n.simple.supplier")


def works(env: Environment, folder: str, checkout: str) -> None:
    """The addon is loaded from ``folder`` with all its static files, and it introspects and chats."""
    found = Path(get_module_path(ADDON) or "")
    assert found.is_relative_to(folder), f"Odoo loaded the addon from {found}"
    missing = _files(Path(checkout, "static")) - _files(found / "static")
    assert not missing, f"Static files are missing: {sorted(missing)}"
    result = _as_admin(env)["ai.location.introspector"].introspect({"model": "res.partner"})
    assert result["location"]["model"] == "res.partner", result["location"]
    assert "res.partner" in result["prompt_section"], result["prompt_section"]
    _greet(env)


def use(env: Environment) -> None:
    _as_admin(env).ref(f"{ADDON}.domain_contacts").write(EDITED)
    _as_admin(env)["res.config.settings"].create({"group_sam_canvas": False}).set_values()
    _greet(env)
    _make_keys(env, *SCOPES, "rpc")
    _as_admin(env)["ai.file"]._upload("prices.csv", SHEET)


def kept_everything(env: Environment) -> None:
    domain = env.ref(f"{ADDON}.domain_contacts")
    assert {name: domain[name] for name in EDITED} == EDITED, "The update undid an edit to a domain"
    assert _features_on(env) == {"criteria", "blueprint"}, "The update moved a feature's switch"
    assert not env.ref(f"{ADDON}.cron_workflow_status").active, "The update woke the cron of a feature that is off"
    conversation = env["ai.conversation"].search([], order="id desc", limit=1)
    sent = _greet(env, conversation.id)
    assert ANSWER in [message["content"] for message in sent], "The update lost a conversation"


def uninstall(env: Environment) -> None:
    env.ref(f"base.module_{ADDON}").button_immediate_uninstall()


def left_nothing(env: Environment) -> None:
    assert not env["ir.model.data"].search_count([("module", "=", ADDON)]), "Records of the addon are left"
    env.cr.execute(r"SELECT tablename FROM pg_tables WHERE tablename LIKE 'ai\_%'")
    tables = env.cr.fetchall()
    assert not tables, f"Tables are left: {tables}"
    assert not env["ir.config_parameter"].search([("key", "like", ADDON)]), "Settings and the model's key are left"
    assert env["res.users.apikeys"].search([]).mapped("scope") == ["rpc"], "SAM's API keys, and only those, must go"
    env.cr.execute("SELECT name FROM ir_attachment WHERE res_model = 'ai.file'")
    assert not env.cr.fetchall(), "Users' files are left"


def store(env: Environment, path: str) -> None:
    """Runs on the release, so it uses only what that offered."""
    env = _as_admin(env)
    for name, value in SETTINGS.items():
        env["ir.config_parameter"].set_param(f"{ADDON}.{name}", value)
    env.ref(f"{ADDON}.domain_contacts").guidance = GUIDANCE
    env.ref(f"{ADDON}.domain_sales").name = "Our Sales"
    env["ai.exclusion"].create({"model_id": env["ir.model"]._get_id("res.bank")})
    env["n8n.simple.node"].sudo()._load_folder(os.environ["SAM_N8N_PACKAGES"])
    _chat(env, "How much is unpaid?", INVOICES, call("odoo_aggregate", UNPAID), say("See the source."))
    _chat(env, "Guess for 2031", INVOICES, say("In 2031, about 4,321.50."))
    canvas = env["canvas"].create({"name": "Kept"})
    add = {"operations": [{"action": "add_node", "node_type": "n8n-nodes-base.limit"}]}
    _chat(env, "Add a limit", {"canvas_id": canvas.id}, call("canvas_edit", add), say("Added."))
    assert canvas.node_ids
    project = env["ai.evaluation"].create({"name": "Kept"})
    create = {"type": "create", "criterion": {"name": "Single Sign-On"}, "summary": "Added"}
    _chat(env, "Add single sign-on", _form(project), say({"message": "Added.", "actions": [create]}))
    blueprint = env["ai.blueprint"].create({"name": "Kept"})
    for names in (["Receive invoice"], ["Receive invoice", "Post bill"]):
        _chat(env, f"Then we {names[-1]}", _form(blueprint), _draft(names))
    Path(path).write_text(json.dumps(_rows(env), default=str))


def read_back(env: Environment, path: str) -> None:
    before, now = json.loads(Path(path).read_text()), json.loads(json.dumps(_rows(env), default=str))
    drafted = {row["blueprint_id"] for row in before.pop("ai.blueprint.draft").values()}
    assert drafted == {row["drafted_blueprint"] for row in now["ai.turn"].values()} - {None}, "A draft lost its count"
    for model, rows in before.items():
        for key, row in rows.items():
            kept = {name: now[model].get(key, {}).get(name) for name in row}
            if row.get("step"):  # it gains keys
                kept["step"] = {name: kept["step"][name] for name in row["step"]}
            assert kept == row, f"The upgrade changed {model} {key}: {row} became {kept}"
    env = _as_admin(env)
    assert {name: env["ir.config_parameter"].get_param(f"{ADDON}.{name}") for name in SETTINGS} == SETTINGS
    assert _features_on(env) == FEATURES, "The upgrade turned a feature off"
    _check_domains(env)
    _check_conversation(env)
    for model, parts in (("canvas", "nodes"), ("ai.evaluation", "ai.criterion"), ("ai.blueprint", "ai.blueprint.step")):
        count = env[parts].search_count([])
        env["ai.change"].search([("res_model", "=", model)], order="id desc", limit=1).undo()
        assert env[parts].search_count([]) == count - 1, f"A stored change of {model} was not undone"
    blueprint = env["ai.blueprint"].search([("name", "=", "Kept")])
    versions = env["ai.blueprint.version"].search([("blueprint_id", "=", blueprint.id)], order="id")
    versions[-2].action_restore()
    assert blueprint.step_ids.mapped("name") == ["Receive invoice", "Post bill"], "A stored version was not restored"


def call_as_released(env: Environment) -> None:
    """The calls that the release's manual shows, and its example addon beside an addon that owns ``ai.tool``."""
    env = _as_admin(env)
    assert env["ai.tool"].search_count([]) == 0
    brain, introspector = env["ai.brain"], env["ai.location.introspector"]
    result = introspector.introspect(INVOICES)
    assert {"domain", "location", "knowledge", "capabilities", "prompt_section"} <= result.keys()
    assert brain.gather_context(INVOICES)["location_knowledge"]["domain"] == "accounting"
    assert introspector.resolve_action_to_model("contacts")["model"] == "res.partner"
    assert introspector.get_model_schema("res.partner")["record_count"]
    assert "odoo_search" in introspector.get_domain_schemas("sales")["tools"]
    assert introspector.format_schema_prompt("sales").startswith("## PLATFORM CONTEXT: ")
    assert result["prompt_section"] in brain._build_system_prompt(INVOICES)
    assert "odoo_aggregate" in [tool["function"]["name"] for tool in brain.get_tools(INVOICES)]
    assert brain.call_tool("odoo_aggregate", UNPAID, INVOICES)["groups"][0]["amount_residual:sum"]
    assert brain.call_tool("odoo_schema", {"model": "res.partner"})["fields"]
    [found] = brain.call_tool("odoo_search", {"model": "res.country", "domain": [["code", "=", "BE"]]})["records"]
    assert brain.call_tool("odoo_read", {"model": "res.country", "ids": [found["id"]]})["records"]
    assert brain.criteria_chat({})["error"]["code"] == "INVALID_INPUT"
    done, sent = _chat(
        env, "Who has +32?", {"model": "res.country"}, call("dialling_code", {"code": 32}), say("Belgium")
    )
    assert tool_results(sent) == [{"countries": ["Belgium"]}], tool_results(sent)
    assert done["message"] == "Belgium" and done["usage"]["tool_calls"] == 1, done
    blueprint = env["ai.blueprint"].search([("name", "=", "Kept")])
    blueprint.action_build_workflow()
    assert blueprint.canvas_ids.export_n8n()


def store_proposals(env: Environment) -> None:
    """Runs on version 2."""
    env = _as_admin(env)
    order, lead = env.ref("sale.sale_order_1"), env.ref("crm.crm_case_18")
    contacts = env["res.partner"].create([{"name": f"Kept {number}", "city": "Ghent"} for number in range(2)])
    lines = {"order_line": [{"product_id": "Screw Driver"}]}
    steps = [
        {"op": "update", "model": order._name, "ids": order.ids, "values": lines},
        {"op": "update", "model": contacts._name, "ids": contacts.ids, "values": {"city": "Lille"}},
        {"op": "create", "model": contacts._name, "values": {"name": "Kept 2"}},
        {"op": "button", "model": lead._name, "ids": lead.ids, "name": "Lost"},
        {"op": "update", "model": lead._name, "ids": lead.ids, "values": {"expected_revenue": 77}},
    ]
    ids = [env["ai.brain"].call_tool("odoo_change", {"steps": [step]})["proposal"] for step in steps]
    for proposal in env["ai.proposal"].browse(ids[:-1]):
        proposal.apply([f"res.partner,{contacts[1].id}"])


def read_proposals(env: Environment) -> None:
    env = _as_admin(env)
    adding, moving, creating, losing, still_open = proposals = env["ai.proposal"].search([], order="id")
    assert all(proposal._status() and proposal.user_name == env.user.name for proposal in proposals)
    assert env["ai.proposal"].search([("record_names", "ilike", "kept 1")]) == moving
    card = moving.get_card()
    assert card["can_undo"] and card["skipped"] == [card["items"][1]["key"]], card
    assert [question["state"] for question in losing.get_card()["questions"]] == ["unknown"]
    for proposal in (adding, moving, creating):
        assert not any(item["result"] and item["result"]["kept"] for item in proposal.undo()["items"])
    assert env["res.partner"].search([("name", "=like", "Kept _")]).mapped("city") == ["Ghent", "Ghent"]
    assert len(env.ref("sale.sale_order_1").order_line) == 3
    env["ai.proposal"].browse(still_open.renew()["id"]).apply()
    assert env.ref("crm.crm_case_18").expected_revenue == 77


def store_secrets(env: Environment) -> None:
    """Runs on version 2. The model's key has no endpoint, so it is OpenAI's."""
    values = {"sam_base_url": False, "sam_api_key": API_KEY, "sam_n8n_url": N8N_URL, "sam_n8n_api_key": "n8n-key"}
    _as_admin(env)["res.config.settings"].create(values).set_values()
    price = env["ir.model.fields"]._get("purchase.order.line", "price_unit")
    env["ai.exclusion"].create({"model_id": price.model_id.id, "field_id": price.id})


def keeps_secrets(env: Environment) -> None:
    env = _as_admin(env)
    settings, keys = env["ai.settings"], env["ai.provider.key"]
    assert (settings._api_key(), keys._for("n8n_api_key", N8N_URL)) == (API_KEY, "n8n-key"), "A key was lost"
    env["ir.config_parameter"].set_param(f"{ADDON}.base_url", "https://other.example/v1")
    assert not settings._api_key(), "The model's key follows a new address"
    assert not keys._for("n8n_api_key", "https://other.example"), "The key of n8n follows a new address"
    for name, is_refused in (("price_unit", True), ("price_subtotal", True), ("product_qty", False)):
        found = env["ai.brain"].call_tool("odoo_search", {"model": "purchase.order.line", "fields": [name]})
        assert ("error" in found) == is_refused, f"{name}: {found}"


def store_files(env: Environment, path: str) -> None:
    """Runs on version 2: a file that was sent, one that was not, and a key of each scope."""
    env = _as_admin(env)
    sent, _unsent = (env["ai.file"]._upload(name, SHEET) for name in ("sent.csv", "unsent.csv"))
    with _scripted(env, say("It lists a desk.")):
        _send(env, "What is in this?", sent)
    Path(path).write_text(json.dumps(_make_keys(env, *SCOPES)))


def read_files(env: Environment, path: str) -> None:
    env = _as_admin(env)
    assert _features_on(env) == FEATURES, "The upgrade turned a feature off"
    for scope, key in json.loads(Path(path).read_text()).items():
        assert env["res.users.apikeys"]._sam_owner_of(key, SCOPES) == (env.uid, scope), f"The key for {scope} is dead"
    sent, unsent = env["ai.file"].search([])
    [exchange] = env["ai.panel"].load_conversation(sent.conversation_id.id)["exchanges"]
    assert [file["name"] for file in exchange["files"]] == ["sent.csv"], exchange
    assert sent.attachment_id.raw == unsent.attachment_id.raw == SHEET, "A file's content was lost"
    assert not sent.attachment_id.with_user(env.ref("base.user_demo")).has_access("read"), "A file is no longer private"
    read = call("odoo_attachment", {"id": sent.attachment_id.id})
    _done, request = _chat(env, "Read it again", None, read, say("A desk."), conversation_id=sent.conversation_id.id)
    assert "Zeta Desk" in tool_results(request)[0]["text"], tool_results(request)
    with _scripted(env, say("A desk too.")) as model:
        _send(env, "And in this?", unsent)
    assert "Zeta Desk" in str(model.requests[-1]["messages"][-1]), "A stored file did not reach the model"


def _send(env: Environment, message: str, files: Any) -> None:
    # The first release has no such module.
    from odoo.addons.ai_sam_base.core.flow import Request
    from odoo.addons.ai_sam_base.models.chat.events import answer

    answer(env, Request(message, files=files.ids), leased=False)


def _features_on(env: Environment) -> set[str]:
    return {name for name in FEATURES if env.ref("base.user_demo").has_group(f"{ADDON}.group_sam_{name}")}


def _make_keys(env: Environment, *scopes: str) -> dict[str, str]:
    return {scope: _as_admin(env)["res.users.apikeys"]._generate(scope, "Kept", None) for scope in scopes}


def _check_domains(env: Environment) -> None:
    contacts, sales = env.ref(f"{ADDON}.domain_contacts"), env.ref(f"{ADDON}.domain_sales")
    assert (contacts.guidance, sales.name) == (GUIDANCE, "Our Sales"), "The upgrade undid an edit to a domain"
    for domain, name in ((contacts, "tools"), (sales, "tools"), (sales, "guidance")):
        assert domain[name] == domain.shipped[name], f"The upgrade did not renew {name} of {domain.key}"
    assert "odoo_change" in sales.tools
    offered = [tool["function"]["name"] for tool in env["ai.brain"].get_tools(INVOICES)]
    assert "odoo_change" not in offered, "Changes must stay off until an administrator turns them on"


def _check_conversation(env: Environment) -> None:
    guess = env["ai.conversation"].search([("name", "=", "Guess for 2031")])
    [exchange] = env["ai.panel"].load_conversation(guess.id)["exchanges"]
    assert exchange["unverified"] == ["4,321.50"], "A figure that no query backs lost its warning"
    conversation = env["ai.conversation"].search([("name", "=", "How much is unpaid?")])
    [exchange] = env["ai.panel"].load_conversation(conversation.id)["exchanges"]
    assert exchange["text"] == "See the source." and exchange["parts"][0]["model"] == "account.move", exchange
    unpaid = env["ai.brain"].call_tool("odoo_aggregate", UNPAID, INVOICES)["groups"][0]["amount_residual:sum"]
    done, sent = _chat(env, "Say it", INVOICES, say(f"{unpaid:,.2f}"), conversation_id=conversation.id)
    assert tool_results(sent)[0]["groups"], "The stored tool call did not reach the model"
    assert not done["unverified"], "The stored result does not support its figure"


def _rows(env: Environment) -> dict[str, dict[int, Any]]:
    """Every stored column of every table of the addon."""
    tables = [env[name] for name in env if env[name]._original_module == ADDON and env[name]._auto]
    rows = {}
    for records in (records for records in tables if not records._transient and records._name not in RENEWED):
        env.flush_all()
        columns = "to_jsonb(t) - 'write_date' - 'write_uid' - 'has_new_figures'"  # which becomes a verdict
        env.cr.execute(f"SELECT id, {columns} FROM {records._table} t")
        rows[records._name] = dict(env.cr.fetchall())
    return rows


def _files(folder: Path) -> set[Path]:
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


def _as_admin(env: Environment) -> Environment:
    return env(user=env.ref("base.user_admin"), su=False)


def _form(record: Any) -> dict[str, Any]:
    return {"model": record._name, "record_id": record.id}


def _draft(names: list[str]) -> Answer:
    steps = [{"id": f"s{number}", "name": name, "nextStepIds": []} for number, name in enumerate(names)]
    return say({"chatResponse": "Got it.", "followUpQuestion": "And then?", "blueprint": {"steps": steps}})


def _greet(env: Environment, conversation_id: int | None = None) -> list[dict[str, Any]]:
    """Have one exchange, and return the messages that the model was sent."""
    done, sent = _chat(_as_admin(env), "hi", None, say(ANSWER), conversation_id=conversation_id)
    assert done["message"] == ANSWER, done
    return sent["messages"]


def _chat(
    env: Environment, message: str, screen: Any, *script: Answer, conversation_id: int | None = None
) -> tuple[Any, Any]:
    """The outcome, and the last request that the model got."""
    with _scripted(env, *script) as model:
        return env["ai.brain"].chat(message, screen, conversation_id), model.requests[-1]


@contextmanager
def _scripted(env: Environment, *script: Answer) -> Iterator[ScriptedModel]:
    model = ScriptedModel()
    model.script(*script)
    env["ir.config_parameter"].set_param(f"{ADDON}.base_url", model.url)
    env["ir.config_parameter"].set_param(f"{ADDON}.api_key", API_KEY)
    try:
        yield model
    finally:
        model.close()
