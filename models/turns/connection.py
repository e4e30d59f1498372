"""The provider as Settings describes it, saved or not."""

from dataclasses import replace
from datetime import date
from typing import Any

from odoo.api import Environment
from odoo.exceptions import UserError
from odoo.tools import format_date

from ...core.flow import Json
from ...core.llm import probe
from ...core.llm.client import Client
from ...core.llm.errors import ModelError
from ...core.llm.workarounds import Workaround
from ..tools.errors import for_user
from .failures import explain_failure


class Connection:
    def __init__(self, env: Environment, flows: list[Any], unsaved: dict[str, str]) -> None:
        """The first of ``flows`` is the one whose model is tried."""
        self.env = env
        settings = env["ai.settings"]
        if not unsaved.get("api_key"):  # the field is empty while a key is stored
            unsaved = {name: value for name, value in unsaved.items() if name != "api_key"}
        with for_user(env):
            endpoints = [settings._endpoint(flow, unsaved) for flow in flows]
        self.endpoint = endpoints[0]
        self._models = list(dict.fromkeys(endpoint.model for endpoint in endpoints))
        self._seconds = settings._deadline(flows[0], in_worker=True)

    def test(self) -> list[str]:
        """What an administrator should change. Raises UserError if the model does not answer."""
        client = Client(self.endpoint, self._seconds)
        try:
            calls_tools = probe.probe(client)
        except ModelError as error:
            raise UserError(str(explain_failure(self.env, error, self.endpoint.model))) from None
        problems = []
        if not calls_tools:
            problems.append(
                self.env._(
                    "%s answers but called no tool. Switch on Tools Through JSON, or choose another model.",
                    self.endpoint.model,
                )
            )
        if (
            self.endpoint.effort
            and client.dialect.effort
            and client.dialect.workarounds & {Workaround.OWN_EFFORT, Workaround.NO_EFFORT}
        ):
            problems.append(
                self.env._("%s does not take this reasoning effort, so SAM leaves it out.", self.endpoint.model)
            )
        for model in self._models:
            if day := probe.shutdown_date(replace(self.endpoint, model=model)):
                problems.append(
                    self.env._(
                        "The provider shuts %(model)s down on %(day)s. Choose another model before then.",
                        model=model,
                        day=format_date(self.env, day),
                    )
                )
        return problems

    def models(self) -> list[Json]:
        """Empty where the endpoint gives no list: a name can still be typed, and the test says what is wrong."""
        try:
            listed = probe.list_models(self.endpoint)
        except ModelError:
            return []
        return [{"name": name, "note": self._note(listed[name])} for name in sorted(listed)]

    def _note(self, shutdown: date | None) -> str:
        if not shutdown:
            return ""
        return self.env._("Shuts down on %s", format_date(self.env, shutdown))
