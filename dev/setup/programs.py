"""Find the programs that ./sam needs, or install them from Debian or conda-forge."""

import glob
import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from .. import home
from ..process import SetupError, run, say


@dataclass(frozen=True)
class Program:
    title: str
    commands: tuple[str, ...]
    folders: tuple[str, ...] = ()  # glob patterns, searched before PATH
    debian: str | None = None
    conda: str | None = None


# Some systems put only PostgreSQL's clients on PATH, so it is found by its server.
POSTGRES = Program("PostgreSQL", ("postgres",), ("/usr/lib/postgresql/*/bin",), "postgresql", "postgresql=17")
CHROMIUM = Program(
    "Chromium",
    ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "Google Chrome"),
    ("/Applications/Google Chrome.app/Contents/MacOS",),
    debian="chromium",
)
NGINX = Program("nginx", ("nginx",), ("/usr/sbin",), "nginx", "nginx")
LIBREOFFICE = Program("LibreOffice", ("soffice",), debian="libreoffice-nogui")
WKHTMLTOPDF = Program("wkhtmltopdf", ("wkhtmltopdf",), debian="wkhtmltopdf")
NPM = Program("Node.js", ("npm",), conda="nodejs=24")
OPENSSL = Program("OpenSSL", ("openssl",), debian="openssl", conda="openssl")
OLLAMA = Program("Ollama", ("ollama",), conda="ollama=0.24.*=cpu*")


def require(program: Program) -> Path:
    """The program's path. Its folder is on PATH afterwards."""
    path = _find(program) or _install(program)
    if str(path.parent) not in os.get_exec_path():
        os.environ["PATH"] = os.pathsep.join([*os.get_exec_path(), str(path.parent)])
    return path


def _find(program: Program, *more_folders: Path) -> Path | None:
    found = [folder for pattern in program.folders for folder in glob.glob(pattern)]
    newest_first = sorted(found, key=lambda folder: [int(n) for n in re.findall(r"\d+", folder)], reverse=True)
    search = os.pathsep.join([*map(str, more_folders), *newest_first, *os.get_exec_path()])
    return next((Path(path) for name in program.commands if (path := shutil.which(name, path=search))), None)


def _install(program: Program) -> Path:
    path = None
    if program.debian and can_use_apt():
        apt_install(program.debian)
        path = _find(program)
    elif program.conda and _conda():
        prefix = conda_environment(program.conda)
        path = _find(program, prefix / "bin", prefix / "sbin")
    if not path:
        raise SetupError(f"{program.title} is missing, and ./sam cannot install it here. {_advice(program)}")
    return path


def _advice(program: Program) -> str:
    debian = f" (on Debian: sudo apt-get install {program.debian})" if program.debian else ""
    conda = ", or put micromamba on PATH so that ./sam can take it from conda-forge" if program.conda else ""
    return f"Install it{debian}{conda}."


def can_use_apt() -> bool:
    return os.geteuid() == 0 and bool(shutil.which("apt-get"))


def apt_install(package: str) -> None:
    with home.lock("apt"):
        say(f"Installing {package} with apt")
        variables = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
        apt = ["apt-get", "-o", "DPkg::Lock::Timeout=300"]
        run([*apt, "update"], env=variables)
        run([*apt, "install", "--yes", "--no-install-recommends", package], env=variables)


def _conda() -> str | None:
    return next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)


def conda_environment(package: str) -> Path:
    """The prefix of a private environment that holds one conda-forge package."""

    def create(path: Path) -> None:
        conda = _conda()
        if not conda:
            raise SetupError(f"Put micromamba on PATH, so that ./sam can take {package} from conda-forge.")
        cache = home.folder("conda")
        command = [conda, "create", "--yes", "--prefix", str(path / "env"), "--override-channels"]
        variables = {**os.environ, "MAMBA_ROOT_PREFIX": str(cache), "CONDA_PKGS_DIRS": str(cache / "pkgs")}
        run([*command, "--channel", "conda-forge", package], env=variables)

    name = f"conda-{package.partition('=')[0]}-{home.digest(package)}"
    return home.built(name, f"Installing {package} from conda-forge", create) / "env"
