"""What ``./sam test install`` runs inside Odoo. It is loaded by path, because a wheel has no ``dev``."""

from pathlib import Path
from typing import Any

from odoo.modules import get_module_path

from odoo.addons.ai_sam_base.tests.scripted_model import API_KEY, ScriptedModel, say

ADDON = "ai_sam_base"
ANSWER = "Hello from the scripted model."
EDITED = {"name": "People we know", "guidance": "Always name the company too.", "related_models": "res.country"}


def works(env: Any, folder: str, checkout: str) -> None:
    """The addon is loaded from ``folder`` with all its static files, and it introspects and chats."""
    found = Path(get_module_path(ADDON) or "")
    assert found.is_relative_to(folder), f"Odoo loaded the addon from {found}"
    missing = _files(Path(checkout, "static")) - _files(found / "static")
    assert not missing, f"Static files are missing: {sorted(missing)}"
    result = env["ai.location.introspector"].with_user(_admin(env)).introspect({"model": "res.partner"})
    assert result["location"]["model"] == "res.partner", result["location"]
    assert "res.partner" in result["prompt_section"], result["prompt_section"]
    _chat(env)


def use(env: Any) -> None:
    env.ref(f"{ADDON}.domain_contacts").with_user(_admin(env)).write(EDITED)
    _chat(env)


def kept_everything(env: Any) -> None:
    domain = env.ref(f"{ADDON}.domain_contacts")
    assert {name: domain[name] for name in EDITED} == EDITED, "The update undid an edit to a domain"
    conversation = env["ai.conversation"].search([], order="id desc", limit=1)
    sent = _chat(env, conversation.id)
    assert ANSWER in [message["content"] for message in sent], "The update lost a conversation"


def uninstall(env: Any) -> None:
    env.ref(f"base.module_{ADDON}").button_immediate_uninstall()


def left_nothing(env: Any) -> None:
    assert not env["ir.model.data"].search_count([("module", "=", ADDON)]), "Records of the addon are left"
    env.cr.execute(r"SELECT tablename FROM pg_tables WHERE tablename LIKE 'ai\_%'")
    tables = env.cr.fetchall()
    assert not tables, f"Tables are left: {tables}"


def _admin(env: Any) -> Any:
    return env.ref("base.user_admin")


def _files(folder: Path) -> set[Path]:
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


def _chat(env: Any, conversation_id: int | None = None) -> list[dict[str, Any]]:
    """Have one exchange, and return the messages that the model was sent."""
    model = ScriptedModel(default=say(ANSWER))
    env["ir.config_parameter"].set_param(f"{ADDON}.base_url", model.url)
    env["ir.config_parameter"].set_param(f"{ADDON}.api_key", API_KEY)
    try:
        reply = env["ai.brain"].with_user(_admin(env)).chat("hi", conversation_id=conversation_id)
    finally:
        model.close()
    assert reply["message"] == ANSWER, reply
    return model.requests[-1]["messages"]
