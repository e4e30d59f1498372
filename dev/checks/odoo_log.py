"""Read Odoo's log. Its runner exits with 0 after skipped tests, dropped files and logged errors."""

import ast
import re
from dataclasses import dataclass, field
from pathlib import Path

RECORD = re.compile(r"\d{4}-\d\d-\d\d \S+ \d+ (?P<level>[A-Z_]+) \S+ (?P<logger>\S+): (?P<message>.*)")
TEST_LOGGER = re.compile(r"odoo\.addons\.\w+\.tests\.([\w.]+)")
STARTED = re.compile(r"Starting (\w+\.\w+) \.\.\.")
FAILED = re.compile(r"(?:FAIL|ERROR): (?:Subtest )?(\w+\.\w+)")
SKIPPED = re.compile(r"skipped (?:Subtest )?(\S+).* : ")
ERROR_LEVELS = ("ERROR", "CRITICAL")
WARNING_LEVELS = ("WARNING", *ERROR_LEVELS)


@dataclass
class Tally:
    """One run of Odoo's test runner. An error logged during a test fails that test."""

    started: list[str] = field(default_factory=list)
    failures: dict[str, str] = field(default_factory=dict)  # the first cause, by test
    files: set[str] = field(default_factory=set)
    _current: str | None = None
    _loud: bool = True

    @property
    def passed(self) -> int:
        return sum(test not in self.failures for test in self.started)

    def read(self, line: str) -> str | None:
        """Count a line of the log, and return what is worth showing of it."""
        record = RECORD.match(line)
        if not record:
            return line if self._loud else None
        level, logger, message = record.groups()
        file = match[1] if (match := TEST_LOGGER.fullmatch(logger)) else None
        self._loud = level in WARNING_LEVELS
        if file and (started := STARTED.match(message)):
            return self._start(file, started[1])
        if ".tests." in logger and (skipped := SKIPPED.match(message)):
            self._loud = True
            self.failures.setdefault(f"{file or logger}:{skipped[1]}", message.strip())
        elif level in ERROR_LEVELS and logger != "odoo.tests.result":
            self.failures.setdefault(self._culprit(file, message), message.strip())
        elif logger == "odoo.service.server" and "post-tests in" in message:
            self._current = None
        return line if self._loud else None

    def _start(self, file: str, test: str) -> str | None:
        self._current = f"{file}:{test}"
        self.started.append(self._current)
        is_new = file not in self.files
        self.files.add(file)
        return f"  {file}" if is_new else None

    def _culprit(self, file: str | None, message: str) -> str:
        if file and (failed := FAILED.match(message)):
            return f"{file}:{failed[1]}"
        if message.startswith(("ERROR: setUpClass", "ERROR: tearDownClass")):
            return message.removeprefix("ERROR: ").strip()
        return self._current or "outside any test"


def warnings(log: str) -> list[str]:
    return [line for line in log.splitlines() if (match := RECORD.match(line)) and match["level"] in WARNING_LEVELS]


def files_expected(tests: Path) -> set[str]:
    """The test files that a default run must reach: all but those that hold only non-standard tests."""
    return {
        ".".join(path.relative_to(tests).with_suffix("").parts)
        for path in tests.rglob("test_*.py")
        if not _is_opt_in(ast.parse(path.read_bytes()))
    }


def _is_opt_in(module: ast.Module) -> bool:
    classes = [node for node in module.body if isinstance(node, ast.ClassDef) and _has_tests(node)]
    return bool(classes) and all("'-standard'" in "".join(map(ast.unparse, node.decorator_list)) for node in classes)


def _has_tests(node: ast.ClassDef) -> bool:
    return any(isinstance(child, ast.FunctionDef) and child.name.startswith("test") for child in node.body)
