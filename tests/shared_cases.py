"""The model-labelled locations and questions, for tests, benchmarks and evaluation on the demo database."""

import json
import re
from pathlib import Path

from odoo import fields


def load_cases(name):
    lines = (Path(__file__).parent / "cases" / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def user_env(env, login):
    user = env["res.users"].sudo().search([("login", "=", login)])
    return env(
        user=user, su=False, context={"lang": user.lang, "tz": user.tz, "allowed_company_ids": user.company_id.ids}
    )


def case_url(env, case):
    return re.sub(r"\{ref:([\w.]+)\}", lambda match: str(env.ref(match[1]).id), case["url"])


def evaluate(env, case, key="oracle"):
    record = case.get("record") and env.ref(case["record"])
    today = fields.Date.context_today(env.user)
    return eval(case[key], {"env": env, "ref": env.ref, "today": today, "record": record})


def needed_fields(env, case, model):
    """The fields of ``model`` that a case's oracle names: as an attribute, or at the start of a path."""
    oracle = case["oracle"] or ""
    if f"env['{model}']" not in oracle and not case["record"]:
        return []
    own = re.sub(r"env\['[\w.]+'\]|\benv(\.\w+)+|ref\('[\w.]+'\)", "", oracle)
    names = re.findall(r"(?:\(\s*'|\b(?:record|\w)\.|[)\]]\.)(\w+)", own)
    return sorted({name for name in names if name in env[model]._fields} - {"id", "display_name"})
