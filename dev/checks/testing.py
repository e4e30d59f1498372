"""``./sam test``: Odoo's runner, on fresh copies of the template databases."""

import os
import time
from contextlib import ExitStack

from .. import home
from ..process import follow, free_port, say, show, spawn
from ..setup import databases, instance, mcp_tools, n8n_packages, n8n_server, programs
from ..setup.instance import BATCH_OPTIONS, Instance
from . import odoo_log

KEPT_LOGS = 10
ALL = f"/{home.ADDON}"
WITHOUT_APPS = f"{ALL},-sam_apps,-sam_once"


def test(tags: str) -> int:
    instance.forget_model()
    programs.require(programs.CHROMIUM)
    programs.require(programs.NGINX)
    with instance.prepared() as odoo, ExitStack() as servers:
        odoo.exported |= n8n_packages.catalogue() | n8n_packages.checker()
        if "n8n" in tags.split(","):
            odoo.exported |= servers.enter_context(n8n_server.running(odoo))
        if "mcp" in tags.split(","):
            odoo.exported |= mcp_tools.variables()
        runs = {databases.APPS: tags} if tags else {databases.APPS: ALL, databases.BARE: WITHOUT_APPS}
        tallies = {template: _run(odoo, template, selection) for template, selection in runs.items()}
    failures = [
        f"{name} (with {template.title}): {cause}"
        for template, tally in tallies.items()
        for name, cause in tally.failures.items()
    ]
    failures += _unreached(tags, {file for tally in tallies.values() for file in tally.files})
    return report(sum(tally.passed for tally in tallies.values()), failures)


def report(passed: int, failures: list[str]) -> int:
    for failure in failures:
        show(f"FAILED {failure}")
    show(f"{passed} passed, {len(failures)} failed")
    return 1 if failures else 0


def _unreached(tags: str, files: set[str]) -> list[str]:
    if not files:
        return [f"no test ran for {tags or ALL}"]
    missed = set() if tags else odoo_log.files_expected(home.CHECKOUT / "tests") - files
    return [f"{file}: none of its tests ran" for file in sorted(missed)]


def _run(odoo: Instance, template: databases.Template, tags: str) -> odoo_log.Tally:
    tally = odoo_log.Tally()
    logs = home.checkout_folder("logs")
    for old in sorted(logs.glob("test-*.log"))[:-KEPT_LOGS]:
        old.unlink(missing_ok=True)
    log = logs / f"test-{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}.log"
    options = [f"--init={home.ADDON}", "--with-demo", f"--test-tags={tags}", f"--screenshots={logs}", *BATCH_OPTIONS]
    with databases.scratch(odoo, databases.template(odoo, template)) as database, log.open("w") as file:
        say(f"Testing with {template.title}. The full log is {log}")
        command = odoo.command(database, *options, "--stop-after-init", f"--http-port={free_port()}")
        with spawn(command, env=odoo.variables(), stdout=file, stderr=file) as process:
            for line in follow(log, process):
                if shown := tally.read(line):
                    show(shown)
            if process.wait() and not tally.failures:
                tally.failures["Odoo"] = f"exited with status {process.returncode}"
    return tally
