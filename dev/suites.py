"""``./sam bench`` and ``./sam eval``. A suite is a module that defines ``main(env, args)``."""

import pkgutil
import subprocess
from contextlib import nullcontext

from . import home
from .process import SetupError, say, spawn
from .setup import databases, instance, local_model, n8n_packages
from .setup.instance import Instance


def bench(arguments: list[str]) -> int:
    instance.forget_model()
    return _run_all("benchmarks", arguments, needs_model=False)


def evaluate(arguments: list[str]) -> int:
    return _run_all("evaluation", arguments, needs_model=True)


def select(known: list[str], arguments: list[str]) -> tuple[list[str], list[str]]:
    """The suites to run and their arguments."""
    suites = [name for name in known if not name.startswith("_")]
    if not arguments or arguments[0].startswith("-"):
        return suites, arguments
    if arguments[0] not in suites:
        raise SetupError(f"There is no suite {arguments[0]!r}. Choose from: {', '.join(suites)}.")
    return arguments[:1], arguments[1:]


def _run_all(package: str, arguments: list[str], needs_model: bool) -> int:
    known = [module.name for module in pkgutil.iter_modules([str(home.CHECKOUT / "dev" / package)])]
    suites, arguments = select(known, arguments)
    needs_model = needs_model and suites != ["servers"]  # it starts its own
    with instance.prepared() as odoo:
        odoo.exported |= n8n_packages.catalogue()
        demo = databases.demo(odoo)
        with local_model.unless_configured(odoo, demo, wait=True) if needs_model else nullcontext():
            failed = [suite for suite in suites if _run(odoo, demo, f"{package}.{suite}", arguments)]
    if failed:
        say(f"Failed: {', '.join(failed)}")
    return 1 if failed else 0


def _run(odoo: Instance, demo: str, module: str, arguments: list[str]) -> int:
    say(f"Running {module}")
    script = f"from odoo.addons.{home.ADDON}.dev.{module} import main\nmain(env, {arguments!r})\n"
    with (
        databases.scratch(odoo, demo) as database,
        spawn(odoo.shell_command(database), stdin=subprocess.PIPE, env=odoo.variables()) as process,
    ):
        process.communicate(script)
        return process.returncode
