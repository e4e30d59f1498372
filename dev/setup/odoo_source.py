"""Odoo 19's source: ODOO_SRC, else Debian's package unpacked privately, else Odoo's own archive."""

import os
import platform
import re
import shutil
import urllib.request
from pathlib import Path

from .. import home
from ..process import SetupError, run

ARCHIVE_URL = "https://nightly.odoo.com/19.0/nightly/src/odoo_19.0.latest.tar.gz"
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"
# Odoo's fonts and jQuery are relative links into these packages. Sid's Font Awesome is too new for it.
DEBIAN_PACKAGES = {
    "sid": (
        *("odoo-19", "libjs-jquery", "libjs-jquery-form", "libjs-underscore"),
        *("fonts-roboto-unhinted", "fonts-montserrat"),
    ),
    "bookworm": ("fonts-font-awesome", "fonts-inconsolata"),
}
DEBIAN_PYTHON_PATH = "usr/lib/python3/dist-packages"
# Debian strips this file, but a bundle still lists it, which fails every tour.
STRIPPED_FILE = "odoo/addons/mail/static/lib/selfie_segmentation/selfie_segmentation.js"
APT_CONFIGURATION = """\
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
APT::Default-Release "";
Acquire::Languages "none";
Dir::Cache "{folder}";
Dir::Etc::sourcelist "{folder}/sources.list";
Dir::Etc::sourceparts "{folder}/empty";
Dir::State::Lists "{folder}/lists";
Dir::State::status "/dev/null";
"""


def find() -> Path:
    """The folder that holds the ``odoo`` package."""
    if chosen := os.environ.get("ODOO_SRC"):
        return checked(Path(chosen).expanduser().resolve())
    try:
        if codename := _debian_codename():
            progress = "Unpacking Debian's odoo-19 package (130 MB)"
            return home.built("odoo-debian", progress, lambda path: _unpack_debian(path, codename)) / DEBIAN_PYTHON_PATH
        return home.built("odoo-archive", f"Downloading {ARCHIVE_URL}", _unpack_archive)
    except (SetupError, OSError) as error:
        raise SetupError(
            f"{error}\nCould not fetch Odoo. Try again, or set ODOO_SRC to an Odoo 19 checkout."
        ) from error


def checked(source: Path) -> Path:
    release = source / "odoo" / "release.py"
    if not release.is_file():
        raise SetupError(f"ODOO_SRC must be the folder that holds odoo/release.py, and {source} does not.")
    if not re.search(r"^version_info\b.*= \(19, 0,", release.read_text(), re.MULTILINE):
        raise SetupError(f"SAM needs Odoo 19.0, and ODOO_SRC ({source}) is another version.")
    return source


def _debian_codename() -> str | None:
    try:
        system = platform.freedesktop_os_release()
    except OSError:
        return None
    return system.get("VERSION_CODENAME", "sid") if system["ID"] == "debian" else None


def pick_mirror(targets: str, codename: str) -> str:
    """The Debian archive among apt's sources, given as lines of ``URI suite origin``."""
    suites = (codename, "oldstable", "stable", "testing", "unstable", "sid")
    sources = [line.split(maxsplit=2) for line in targets.splitlines()]
    # Other vendors name their suites after Debian's too. The origin is known once apt has fetched its lists.
    candidates = [source for source in sources if len(source) == 3 and source[1] in suites]
    if not candidates:
        raise SetupError("apt's configuration names no Debian mirror.")
    return max(candidates, key=lambda s: (s[2] == "Debian", s[0].endswith("/debian/"), s[1] == codename))[0]


def _unpack_debian(path: Path, codename: str) -> None:
    targets = ["apt-get", "indextargets", "--format", "$(REPO_URI) $(RELEASE) $(ORIGIN)"]
    mirror = pick_mirror(run(targets) + run([*targets, "--no-release-info"]), codename)
    for suite, packages in DEBIAN_PACKAGES.items():
        downloads = path / "downloads"
        _download(downloads, f"deb [signed-by={KEYRING}] {mirror} {suite} main\n", packages)
        for package in downloads.glob("*.deb"):
            run(["dpkg-deb", "--extract", package, path])
        shutil.rmtree(downloads)
    stripped = path / DEBIAN_PYTHON_PATH / STRIPPED_FILE
    stripped.parent.mkdir(parents=True, exist_ok=True)
    stripped.touch()


def _download(folder: Path, source: str, packages: tuple[str, ...]) -> None:
    """Download with an apt state of our own, so that the system never learns of another suite."""
    (folder / "lists" / "partial").mkdir(parents=True)
    (folder / "empty").mkdir()
    (folder / "sources.list").write_text(source)
    (folder / "apt.conf").write_text(APT_CONFIGURATION.format(folder=folder))
    apt = ["apt-get", "--config-file", str(folder / "apt.conf")]
    run([*apt, "update", "--error-on=any"])
    run([*apt, "download", *packages], cwd=folder)


def _unpack_archive(path: Path) -> None:
    archive = path / "odoo.tar.gz"
    with urllib.request.urlopen(ARCHIVE_URL, timeout=60) as response, archive.open("wb") as file:
        shutil.copyfileobj(response, file)
    run(["tar", "--extract", "--no-same-owner", "--strip-components=1", "--file", archive], cwd=path)
    archive.unlink()
