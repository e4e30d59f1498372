import hashlib

from odoo import models

from ...core.llm.address import origin_of


class AiProviderKey(models.AbstractModel):
    """A key for an outside service, which goes only to the host that it was saved for.

    The parameter ``<name>_host`` holds that host and a digest of the key. So a key that a script has set as a system
    parameter is not tied to the host of the key before it. It goes with the address in force, until Settings is saved.
    """

    _name = "ai.provider.key"
    _description = "SAM Provider Key"

    def _for(self, name: str, url: str) -> str:
        """The stored key, if it may go to this address."""
        if self._host(name) not in (None, origin_of(url)):
            return ""
        return self.env["ai.settings"]._text(name)

    def _host(self, name: str) -> str | None:
        settings = self.env["ai.settings"]
        host, _space, digest = settings._text(f"{name}_host").rpartition(" ")
        return host if digest == _digest(settings._text(name)) else None

    def _store(self, name: str, key: str, url: str) -> None:
        parameters, key = self.env["ir.config_parameter"], key.strip()
        parameters.set_param(f"ai_sam_base.{name}", key)
        parameters.set_param(f"ai_sam_base.{name}_host", f"{origin_of(url)} {_digest(key)}")

    def _bind(self, name: str, url: str) -> None:
        """Ties the stored key to this address, unless it has a host already."""
        key = self.env["ai.settings"]._text(name)
        if key and url and not self._host(name):
            self._store(name, key, url)

    def _remove(self, name: str) -> None:
        self.env["ir.config_parameter"].set_param(f"ai_sam_base.{name}", False)


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()[:16]
