"""The answerable questions' screens, and how well a description of each covers what its question needs."""

import json
import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...tests.shared_cases import case_url, load_cases, needed_fields, user_env
from ..process import run
from ..setup.instance import without
from ..setup.venvs import tool_venv

TOKENIZERS = "tokenizers==0.22.1"
COUNT_TOKENS = """
import json, sys, tokenizers
gpt2 = tokenizers.Tokenizer.from_pretrained("openai-community/gpt2")
print(json.dumps([len(gpt2.encode(text).ids) for text in json.load(sys.stdin)]))
"""


@dataclass(frozen=True)
class Question:
    env: Any
    url: str
    model: str
    needs: list[str]


@dataclass(frozen=True)
class Description:
    text: str
    fields: Mapping[str, Collection[str]]  # by model


@dataclass(frozen=True)
class Coverage:
    own: float
    overall: float
    tokens: list[int]
    missing: list[str]


def questions(env: Any, files: Sequence[str] = ("questions",)) -> list[Question]:
    return [
        Question(user_env(env, case["login"]), case_url(env, case), case["model"], case["needs"])
        for name in files
        for case in load_cases(name)
        if case["kind"] != "denied"
    ]


def blind_questions(env: Any) -> list[Question]:
    """These name no needs, which are therefore read off their oracles."""
    asked = []
    for case in (case for case in load_cases("blind") if case["oracle"]):
        own, url = user_env(env, case["login"]), case_url(env, case)
        model = own["ai.location.introspector"].introspect({"url": url})["location"]["model"]
        needs = needed_fields(env, case, model) if model else []
        asked.append(Question(own, url, model, [f"{model}.{name}" for name in needs]))
    return asked


def sam_description(question: Question) -> Description:
    result = question.env["ai.location.introspector"].introspect({"url": question.url})
    return Description(result["prompt_section"], result["knowledge"]["fields_in_prompt"])


def coverage(asked: Sequence[Question], descriptions: Sequence[Description]) -> Coverage:
    own, overall, missing = [], [], []
    for question, description in zip(asked, descriptions, strict=True):
        for need in question.needs:
            model, _dot, field = need.rpartition(".")
            overall.append(is_listed := field in description.fields.get(model, ()))
            own += [is_listed] if model == question.model else []
            missing += [] if is_listed else [need]
    tokens = gpt2_tokens([description.text for description in descriptions])
    return Coverage(sum(own) / len(own), sum(overall) / len(overall), tokens, sorted(set(missing)))


def gpt2_tokens(texts: list[str]) -> list[int]:
    command = [str(tool_venv(TOKENIZERS) / "python"), "-c", COUNT_TOKENS]
    return json.loads(run(command, json.dumps(texts), env=without(os.environ, ("PYTHONPATH",))).splitlines()[-1])
