"""Test results as JUnit XML."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from ..project.outputs import OutputKind, marked
from ..testing.results import CaseResult, SuiteResult
from .terminal import plain

JUNIT = OutputKind("JUnit report", marked(b' name="skatemod"'))


def _text(lines: Iterable[str]) -> str:
    """Lines as XML text, which cannot hold control characters, U+FFFE or U+FFFF."""
    return re.sub("[\ufffe\uffff]", "\ufffd", "\n".join(map(plain, lines)))


def _totals(tests: Sequence[CaseResult]) -> dict[str, str]:
    return {
        "tests": str(len(tests)),
        "failures": str(sum(not test.ok for test in tests)),
        "errors": "0",
        "skipped": str(sum(test.skipped for test in tests)),
        "time": f"{sum(test.seconds for test in tests):.3f}",
    }


def junit(result: SuiteResult) -> bytes:
    root = Element("testsuites", _totals(result.tests), name="skatemod")
    for path, group in groupby(result.tests, key=lambda test: test.mod / test.file):
        tests, file = list(group), _text([path.as_posix()])
        suite = SubElement(root, "testsuite", _totals(tests), name=file)
        for test in tests:
            place = {"classname": file, "file": file, "line": str(test.line)}
            name, time = _text([test.name]), f"{test.seconds:.3f}"
            case = SubElement(suite, "testcase", place, name=name, time=time)
            if not test.ok:
                lines = test.message.split("\n")
                SubElement(case, "failure", message=_text(lines[:1])).text = _text(lines)
            if test.skipped:
                SubElement(case, "skipped")
            if test.output:
                SubElement(case, "system-out").text = _text(test.output)
    ElementTree.indent(root)
    return ElementTree.tostring(root, encoding="utf-8", xml_declaration=True) + b"\n"
