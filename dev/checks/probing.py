from .. import home
from ..process import SetupError
from ..setup.instance import Instance
from . import odoo_log

PROBES = home.CHECKOUT / "tests" / "install_probes.py"


def probe(odoo: Instance, database: str, name: str, *arguments: str) -> None:
    """Call a function of ``PROBES`` inside Odoo, and commit."""
    script = f"import runpy\nrunpy.run_path({str(PROBES)!r})[{name!r}](env, *{arguments!r})"
    expect_quiet(odoo.execute(database, script))


def expect_quiet(log: str) -> None:
    if warnings := odoo_log.warnings(log):
        raise SetupError("\n".join(["Odoo's log has warnings:", *warnings]))
