"""What changed for agents between two generated packages: facts first, then the rule table's verdicts."""

from toolkiln.errors import UsageError
from toolkiln_codegen.diff.compare import compare_packages
from toolkiln_codegen.diff.package import load
from toolkiln_codegen.diff.rules import Finding, judge


def diff(old: str, new: str) -> list[Finding]:
    """Each side is a folder or GITREF:DIR. A package that a revision lacks counts as one with no tools."""
    before, after = load(old), load(new)
    if not before.server and not after.server:
        raise UsageError(f"neither {old} nor {new} exists. DIR is relative to the current folder")
    return judge(compare_packages(before, after))
