"""How to run Odoo: its source, its libraries, its PostgreSQL and its environment."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from .. import home
from ..process import LOOPBACK, run
from . import odoo_source, postgres, venvs

LAUNCHER = home.CHECKOUT / "dev" / "bin" / "odoo"
MODEL_VARIABLES = (
    *("OPENAI_", "SAM_MODEL", "SAM_LOCAL_MODEL", "SAM_COMPACT_PROMPT", "SAM_DEADLINE"),
    *("BLUEPRINT_MODEL", "WORKFLOW_MODEL", "COPILOT_"),
)
# For a process that ends by itself. The memory limit is on address space, and Node.js children would inherit it.
BATCH_OPTIONS = ("--max-cron-threads=0", "--limit-memory-soft=0", "--limit-memory-hard=0")


@dataclass
class Instance:
    source: Path
    bin: Path
    cluster: postgres.Cluster
    exported: dict[str, str] = field(default_factory=dict)

    def variables(self) -> dict[str, str]:
        """The whole configuration is in the environment, so ``python -m odoo`` works from any child process."""
        configuration = home.root() / "odoo.conf"  # keeps ~/.odoorc out
        if not configuration.exists():
            configuration.write_text("[options]\n")
        return {
            **without(os.environ, ("PG", "PYTHON")),
            **self.cluster.variables(),
            # On reload Odoo executes a bare "python".
            "PATH": os.pathsep.join([str(self.bin), str(self.cluster.bin), *os.get_exec_path()]),
            "PYTHONPATH": str(self.source),
            "PYTHONPYCACHEPREFIX": str(home.folder("pycache")),
            "PYTHONUNBUFFERED": "1",
            "ODOO_RC": str(configuration),
            "ODOO_ADDONS_PATH": str(home.addons_path()),
            "ODOO_DATA_DIR": str(home.folder("data")),
            "ODOO_HTTP_INTERFACE": LOOPBACK,
            "SAM_HOME": str(home.root()),
            **self.exported,
        }

    def command(self, database: str, *options: str) -> list[str]:
        return odoo_command(self.bin / "python", database, *options)

    def shell_command(self, database: str) -> list[str]:
        return self.command(
            database, "shell", *BATCH_OPTIONS, "--no-http", "--log-level=warn", "--log-handler=:WARNING"
        )

    def load(self, database: str, *options: str) -> str:
        """Install or update modules, and return the log."""
        return run(
            self.command(database, *BATCH_OPTIONS, "--no-http", "--stop-after-init", *options), env=self.variables()
        )

    def execute(self, database: str, script: str) -> str:
        """Run Python with Odoo's ``env``, commit, and return the output."""
        return run(self.shell_command(database), f"{script}\nenv.cr.commit()\n", env=self.variables())


def odoo_command(python: str | Path, database: str, *options: str) -> list[str]:
    return [str(python), str(LAUNCHER), *options, f"--database={database}", f"--db-filter=^{database}$"]


def without(variables: Mapping[str, str], prefixes: tuple[str, ...]) -> dict[str, str]:
    return {name: value for name, value in variables.items() if not name.startswith(prefixes)}


def forget_model() -> None:
    """Keep the user's endpoint and key from everything that this command starts."""
    for name in set(os.environ) - set(without(os.environ, MODEL_VARIABLES)):
        del os.environ[name]


@contextmanager
def prepared() -> Iterator[Instance]:
    source, venv = odoo_source.find(), venvs.odoo_venv()
    with postgres.running() as cluster:
        yield Instance(source, venv, cluster)
