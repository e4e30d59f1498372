"""Every flow and every tool against a real Ollama and a real llama.cpp: does either refuse a request?

The answers are not judged, so the model is tiny and each reply is cut short.
"""

import argparse
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from unittest.mock import patch

from odoo.api import Environment
from odoo.exceptions import UserError

from ...core.flow import Json
from ...core.llm import client, transport
from ...core.llm.errors import ModelError
from ...core.llm.types import Api, Endpoint, Prompt
from ..process import LOOPBACK, free_port, run
from ..setup import llama_cpp, ollama

REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"
WEIGHTS = "smollm2-135m-instruct"
MODEL = "sam-schema-check"
REPLY_TOKENS = 16
SETTINGS = {"model": MODEL, "api_key": "none", "deadline": "600", "turns_per_hour": "0", "drafts_per_hour": "100"}
PLAIN = {"api": "chat", "json_tools": "False", "compact_prompt": "False"}
MODES = {
    "tools": PLAIN,
    "JSON tools": PLAIN | {"json_tools": "True"},
    "compact": PLAIN | {"compact_prompt": "True"},
    "Responses": PLAIN | {"api": "responses"},
}
# The model's own template has no tools, and then neither server would look at their schemas.
OLLAMA_TEMPLATE = """{{ range .Tools }}{{ .Function.Name }} {{ end }}{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}{{ range .ToolCalls }}<tool_call>{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}\
</tool_call>{{ end }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
JINJA_TEMPLATE = """{% for tool in tools or [] %}{{ tool.function.name }} {% endfor %}\
{% for message in messages %}<|im_start|>{{ message.role }}
{{ message.content or '' }}{% for call in message.tool_calls or [] %}<tool_call>
{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}
</tool_call>{% endfor %}<|im_end|>
{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant
{% endif %}"""


@dataclass
class Watch:
    """Stands between the client and the transport, since SAM would quietly work around a refusal."""

    answered: int = 0
    errors: list[str] = field(default_factory=list)

    def stream_chunks(self, endpoint: Endpoint, path: str, body: Json, timeout: float) -> Iterator[Json | None]:
        limit = "max_output_tokens" if path == Api.RESPONSES.path else "max_tokens"
        try:
            yield from transport.stream_chunks(endpoint, path, {**body, limit: REPLY_TOKENS}, timeout)
        except ModelError as error:
            self.errors.append(str(error))
            raise
        self.answered += 1


def main(env: Environment, args: list[str]) -> None:
    servers = {"ollama": _ollama, "llama.cpp": _llama_cpp}
    parser = argparse.ArgumentParser(prog="./sam eval servers", description=__doc__)
    parser.add_argument("--server", choices=servers, help="only this one")
    parser.add_argument("--mode", choices=MODES, help="only this one")
    options = parser.parse_args(args)
    watches = []
    for name in [options.server] if options.server else servers:
        with servers[name]() as port:
            _configure(env, {**SETTINGS, "base_url": f"http://{LOOPBACK}:{port}/v1"})
            for mode in [options.mode] if options.mode else MODES:
                _configure(env, MODES[mode])
                watches += [_watch(f"{name}, {mode}, {job}", play) for job, play in _jobs(env).items()]
    refused = sum(len(watch.errors) for watch in watches)
    print(f"servers: {sum(watch.answered for watch in watches)} requests answered, {refused} refused")
    if refused or not all(watch.answered for watch in watches):
        raise SystemExit(1)


def _configure(env: Environment, settings: dict[str, str]) -> None:
    for name, value in settings.items():
        env["ir.config_parameter"].set_param(f"ai_sam_base.{name}", value)


def _watch(label: str, play: Callable[[], object]) -> Watch:
    watch = Watch()
    # A reply that was cut short fails its turn, which is not what is measured.
    with patch.object(client, "stream_chunks", watch.stream_chunks), suppress(UserError, ModelError):
        play()
    verdict = "pass" if watch.answered and not watch.errors else "FAIL"
    print(f"{verdict} {label}: {watch.answered} answered", *watch.errors, sep="\n     ", flush=True)
    return watch


def _jobs(root: Environment) -> dict[str, Callable[[], object]]:
    env = root(user=root.ref("base.user_admin"))

    def on_form(model: str, message: str) -> Callable[[], object]:
        record = env[model].create({"name": "Check"})
        return lambda: env["ai.brain"].chat(message, {"model": model, "record_id": record.id, "view_type": "form"})

    return {
        "assistant": lambda: env["ai.brain"].chat("How many contacts are there?", {"url": "/odoo/contacts"}),
        "canvas": on_form("canvas", "Add a webhook"),
        "criteria": on_form("ai.evaluation", "Add a criterion for backups"),
        "blueprint": on_form("ai.blueprint", "I want to automate invoices"),
        "all tools": lambda: _offer_all_tools(env),
    }


def _offer_all_tools(env: Environment) -> None:
    names = tuple(name.removeprefix("ai.tool.") for name in env.registry if name.startswith("ai.tool."))
    messages = [{"role": "system", "content": "Use a tool."}, {"role": "user", "content": "List the contacts."}]
    prompt = Prompt(messages, tools=env["ai.toolbox"]._definitions(names))
    endpoint = env["ai.settings"]._endpoint(env["ai.flow.assistant"])
    client.outcome(client.Client(endpoint, float(SETTINGS["deadline"])).complete(prompt))


@contextmanager
def _with_weights() -> Iterator[ollama.Ollama]:
    with ollama.serving(free_port()) as server:
        if not server.has(WEIGHTS):
            server.convert(REPOSITORY, WEIGHTS)
        yield server


@contextmanager
def _ollama() -> Iterator[int]:
    with _with_weights() as server, tempfile.TemporaryDirectory() as folder:
        lines = [f"FROM {WEIGHTS}", f'TEMPLATE """{OLLAMA_TEMPLATE}"""', "PARAMETER num_thread 1"]
        Path(folder, "Modelfile").write_text("\n".join(lines))
        run([server.program, "create", MODEL], cwd=folder, env=server.variables())
        yield server.port


@contextmanager
def _llama_cpp() -> Iterator[int]:
    with _with_weights() as server:
        modelfile = run([server.program, "show", "--modelfile", WEIGHTS], env=server.variables())
    [weights] = re.findall(r"^FROM (.+)$", modelfile, re.MULTILINE)
    port = free_port()
    with llama_cpp.serving(Path(weights), port, JINJA_TEMPLATE):
        yield port
