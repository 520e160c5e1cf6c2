"""Mutation testing: change one number or comparison at a time, and see whether a test fails.

    python tools/mutate.py results.json                    sample mutants and run them
    python tools/mutate.py results.json --again tests/sim  retry the survivors with these tests

All work happens in a temporary copy. One run of the tests, with a probe at each mutant's place,
finds the tests that reach it. Each mutant then meets only those, fastest first, up to a time cap.
One that is "out of time" might still fail a slower test, so the kill rate is a lower bound.
"""

import argparse
import ast
import json
import mmap
import multiprocessing
import os
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

import pytest

FOLDERS = ("sim", "importers")
NEGATED = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}
PRELOADED = ["pytest", "hypothesis", "numpy", "scipy.spatial", "scipy.signal", "trimesh", "typer"]
PROBE = """\
import mmap
with open({path!r}, "r+b") as file:
    reached = mmap.mmap(file.fileno(), 0)
def reach(index):
    reached[index] = 1
"""


@dataclass
class Mutant:
    file: str
    line: int
    start: int
    """Offset in the file, in bytes."""
    old: str
    new: str
    text: str
    outcome: str = "not run"
    """killed, survived (every test that reaches it), out of time, or not reached."""
    killer: str = ""


class Source:
    """A parsed Python file."""

    def __init__(self, root: Path, file: str) -> None:
        self.file = file
        self.data = (root / file).read_bytes()
        self.lines = self.data.splitlines(keepends=True)
        self.tree = ast.parse(self.data)
        self.parents = {
            child: node for node in ast.walk(self.tree) for child in ast.iter_child_nodes(node)
        }

    def span(self, node: ast.expr) -> tuple[int, int]:
        start = sum(map(len, self.lines[: node.lineno - 1])) + node.col_offset
        end = sum(map(len, self.lines[: (node.end_lineno or 1) - 1])) + (node.end_col_offset or 0)
        return start, end

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            node = self.parents[node]
            yield node

    def runs_in_a_call(self, node: ast.AST) -> bool:
        """False for what runs once, on import."""
        for parent in self.ancestors(node):
            if isinstance(parent, ast.arguments | ast.JoinedStr | ast.pattern):
                return False
            if isinstance(parent, ast.FunctionDef):
                return node in parent.body
            node = parent
        return False

    def mutants(self) -> Iterator[tuple[Mutant, ast.expr]]:
        """Each number doubled (0 becomes 1), and each comparison negated. Indices are left out."""
        for node in ast.walk(self.tree):
            if not isinstance(node, ast.Constant | ast.Compare) or any(
                isinstance(parent, ast.JoinedStr | ast.pattern | ast.Subscript | ast.Assert)
                for parent in self.ancestors(node)
            ):
                continue
            if isinstance(node, ast.Compare):
                start, end = self.span(node.left)[1], self.span(node.comparators[0])[0]
                old = self.data[start:end].decode()
                if (operator := old.strip("() \r\n")) not in NEGATED:
                    continue
                new = old.replace(operator, NEGATED[operator])
            elif isinstance(node.value, int | float) and not isinstance(node.value, bool):
                start, end = self.span(node)
                old, new = self.data[start:end].decode(), repr(node.value * 2 or node.value + 1)
            else:
                continue
            text = self.lines[node.lineno - 1].decode().strip()
            yield Mutant(self.file, node.lineno, start, old, new, text), node


def probe_places(
    source: Source, node: ast.expr, sources: list[Source]
) -> list[tuple[Source, ast.expr]]:
    """The expressions that run when a mutant matters: itself, or the uses of its constant."""
    if source.runs_in_a_call(node):
        return [(source, node)]
    names = {
        target.id
        for statement in source.ancestors(node)
        if isinstance(statement, ast.Assign)
        for target in statement.targets
        if isinstance(target, ast.Name)
    }
    uses: list[tuple[Source, ast.expr]] = [
        (other, use)
        for other in sources
        if any(name.encode() in other.data for name in names)
        for use in other.parents
        if (getattr(use, "id", None) in names or getattr(use, "attr", None) in names)
        and isinstance(use, ast.Name | ast.Attribute)
        and isinstance(use.ctx, ast.Load)
        and other.runs_in_a_call(use)
    ]
    return uses or [
        (source, call)
        for call in source.parents
        if isinstance(call, ast.Call) and source.runs_in_a_call(call)
    ]


def with_probes(source: Source, probes: list[tuple[int, ast.expr]]) -> bytes:
    inserts = []
    for index, node in probes:
        start, end = source.span(node)
        inserts += [(start, f"(__import__('probe').reach({index}) or "), (end, ")")]
    data = source.data
    for offset, text in sorted(inserts, reverse=True):
        data = data[:offset] + text.encode() + data[offset:]
    return data


class Reach:
    """A pytest plugin that lists, for each mutant, the passing tests that reach it."""

    def __init__(self, flags: Path) -> None:
        with flags.open("r+b") as file:
            self.flags = mmap.mmap(file.fileno(), 0)
        self.tests: dict[int, list[tuple[float, str]]] = defaultdict(list)
        self.in_fixtures: dict[str, set[int]] = defaultdict(set)
        self.used: list[str] = []
        self.seconds = 0.0

    def reached(self) -> set[int]:
        return {index for index, flag in enumerate(self.flags[:]) if flag}

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(self, fixturedef: pytest.FixtureDef) -> Iterator[None]:
        value = yield
        if fixturedef.scope != "function":
            self.in_fixtures[fixturedef.argname] |= self.reached()
        return value

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Function) -> None:
        self.flags[:] = bytes(len(self.flags))
        self.used, self.seconds = item.fixturenames, 0.0

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.seconds += report.duration
        if report.when == "call" and report.passed:
            for index in self.reached().union(*(self.in_fixtures[name] for name in self.used)):
                self.tests[index].append((self.seconds, report.nodeid))


class Verdict:
    """A pytest plugin that runs the given tests in their order, and notes the first to fail."""

    def __init__(self, tests: list[str]) -> None:
        self.tests = tests
        self.killer = ""

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        by_name = {item.nodeid: item for item in items}
        items[:] = [by_name[name] for name in self.tests if name in by_name]

    def pytest_runtest_logreport(self, report: pytest.TestReport | pytest.CollectReport) -> None:
        if report.failed:
            self.killer = self.killer or report.nodeid

    pytest_collectreport = pytest_runtest_logreport


def find_tests(copy: Path, arguments: list[str]) -> dict[int, list[tuple[float, str]]]:
    os.chdir(copy)
    reach = Reach(copy.parent / "flags")
    pytest.main(["-q", "--tb=line", "--assert=plain", *arguments], [reach])
    return reach.tests


def first_failure(copy: Path, tests: list[str]) -> str:
    os.chdir(copy)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    verdict = Verdict(tests)
    files = sorted({test.split("::")[0] for test in tests})
    failed = pytest.main(["-x", "--tb=no", "--assert=plain", *files], [verdict])
    return verdict.killer or ("(on import)" if failed else "")


def rewrite(path: Path, data: bytes) -> None:
    """Python trusts cached bytecode of the same size and second, so that goes too."""
    path.write_bytes(data)
    for cached in path.parent.glob(f"__pycache__/{path.stem}.*.pyc"):
        cached.unlink()


def copy_repository(root: Path, scratch: Path) -> Path:
    """A copy that shadows the installed package in every process started from here on."""
    copy = scratch / "skatemod"
    shutil.copytree(root, copy, ignore=shutil.ignore_patterns(".git", ".venv"))
    if (root.parent / "shared").exists():
        (scratch / "shared").symlink_to(root.parent / "shared")
    sys.path.insert(0, str(scratch))
    os.environ["PYTHONPATH"] = str(scratch)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    return copy


def main() -> None:
    parser = argparse.ArgumentParser(description="Other arguments go to pytest.")
    parser.add_argument("results", type=Path)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=10, help="of tests, for each mutant")
    parser.add_argument("--again", action="store_true", help="only what the results leave alive")
    options, for_pytest = parser.parse_known_args()

    root = Path.cwd()
    files = subprocess.check_output(["git", "ls-files", *FOLDERS], encoding="utf-8").split()
    sources = [Source(root, file) for file in files if file.endswith(".py")]
    every = [(mutant, source, node) for source in sources for mutant, node in source.mutants()]
    sample = random.Random(options.seed).sample(every, options.count)
    if options.again:
        earlier = json.loads(options.results.read_text("utf-8"))
        for (mutant, _, _), entry in zip(sample, earlier, strict=True):
            if (mutant.file, mutant.start) != (entry["file"], entry["start"]):
                sys.exit("--again needs the source, --count and --seed of the first run")
            mutant.outcome, mutant.killer = entry["outcome"], entry["killer"]
    print(f"{len(sample)} of {len(every)} mutants", flush=True)

    can_fork = "forkserver" in multiprocessing.get_all_start_methods()
    context = multiprocessing.get_context("forkserver" if can_fork else "spawn")
    context.set_forkserver_preload(PRELOADED)
    with tempfile.TemporaryDirectory() as scratch:
        copy = copy_repository(root, Path(scratch))
        (flags := copy.parent / "flags").write_bytes(bytes(len(sample)))
        (copy.parent / "probe.py").write_text(PROBE.format(path=str(flags)), "utf-8")
        probes = defaultdict(list)
        for index, (mutant, source, node) in enumerate(sample):
            if mutant.outcome != "killed":
                for other, place in probe_places(source, node, sources):
                    probes[other].append((index, place))
        for source, places in probes.items():
            rewrite(copy / source.file, with_probes(source, places))
        with context.Pool(1) as pool:
            reaching = pool.apply(find_tests, (copy, for_pytest))
        for source in probes:
            rewrite(copy / source.file, source.data)

        for index, (mutant, source, _) in enumerate(sample):
            tests, seconds = [], 0.0
            for duration, test in sorted(reaching[index]):
                if seconds < options.seconds:
                    tests.append(test)
                    seconds += duration
            if tests:
                before = source.data[: mutant.start]
                after = source.data[mutant.start + len(mutant.old) :]
                rewrite(copy / source.file, before + mutant.new.encode() + after)
                with context.Pool(1) as pool:
                    try:
                        run = pool.apply_async(first_failure, (copy, tests))
                        mutant.killer = run.get(timeout=60 + 10 * seconds)
                    except multiprocessing.TimeoutError:
                        mutant.killer = "(hung or crashed)"
                rewrite(copy / source.file, source.data)
                alive = "survived" if len(tests) == len(reaching[index]) else "out of time"
                mutant.outcome = "killed" if mutant.killer else alive
            elif mutant.outcome == "not run":
                mutant.outcome = "not reached"
            if mutant.outcome != "killed":
                change = f"{mutant.old.strip()} -> {mutant.new.strip()}"
                where = f"{mutant.file}:{mutant.line}"
                print(f"{mutant.outcome}: {where}: {change}: {mutant.text}", flush=True)
            entries = [asdict(mutant) for mutant, _, _ in sample]
            options.results.write_text(json.dumps(entries, indent=1), "utf-8")
    print(dict(Counter(mutant.outcome for mutant, _, _ in sample)))


if __name__ == "__main__":
    main()
