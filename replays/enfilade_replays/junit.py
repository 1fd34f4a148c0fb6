"""Findings as JUnit XML, which CI servers display."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from enfilade_replays.checking import Finding
from enfilade_replays.narration import printable


def junit_report(findings: Sequence[Finding]) -> bytes:
    """A game that plays differently is a failure; a file that cannot be checked is an error."""
    errors = sum(not finding.was_checked for finding in findings)
    failures = sum(finding.status != "verified" for finding in findings) - errors
    counts = {"tests": str(len(findings)), "failures": str(failures), "errors": str(errors)}
    root = Element("testsuites", counts)
    suite = SubElement(root, "testsuite", counts, name="enfilade replay verify")
    for finding in findings:
        group = printable(finding.ruleset or "replay")
        case = SubElement(suite, "testcase", classname=group, name=printable(finding.file))
        if finding.status != "verified":
            tag = "failure" if finding.was_checked else "error"
            fault = SubElement(case, tag, type=finding.status, message=printable(finding.message))
            fault.text = printable(str(finding))
    indent(root)
    report: bytes = tostring(root, "utf-8", xml_declaration=True)
    return report
