"""`toolkiln diff` as people run it: its sources, exit codes and formats."""

import json
import shutil

import pytest
from markdown_it import MarkdownIt

from tests.diff.packages import GONE, TEXT, build, findings, rules, thing
from tests.diff.repository import commit, git, start
from tests.support.processes import toolkiln
from toolkiln.errors import UsageError
from toolkiln_codegen.diff import diff
from toolkiln_codegen.diff.report import as_json, as_markdown, as_text


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The tag `empty` has no package, `main` has one, and the working tree has it with an argument removed."""
    folder = tmp_path_factory.mktemp("repository")
    start(folder)
    git(folder, "tag", "empty")
    build(folder / "generated/bank_mcp", {})
    (folder / "generated/bank_mcp/__init__.py").write_text("raise SystemExit('a package was imported')")
    commit(folder)
    build(folder / "generated/bank_mcp", {"NewWallet properties limit": GONE})
    return folder


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ("", 1),
        ("--fail-on security", 0),
        ("--fail-on none", 0),
        ("--fail-on security,argument-removed", 1),
        ("--fail-on any --fail-on safe", 1),
    ],
)
def test_exit_code(repository, options, code):
    done = toolkiln("diff", "main:generated/bank_mcp", "generated/bank_mcp", *options.split(), cwd=repository)
    assert (done.returncode, done.stderr) == (code, "")
    assert done.stdout.splitlines() == [
        "breaking argument-removed: An argument is gone.",
        "  - create: limit",
        "",
        "Changes for agents: 0 security, 1 breaking, 0 safe.",
    ]


def test_a_mistyped_level_does_not_pass(repository):
    done = toolkiln("diff", "generated/bank_mcp", "generated/bank_mcp", "--fail-on", "braking", cwd=repository)
    assert done.returncode == 2 and "'braking' is not security" in done.stderr


def test_no_changes(repository):
    done = toolkiln("diff", "generated/bank_mcp", "generated/bank_mcp", cwd=repository)
    assert (done.returncode, done.stdout) == (0, "No changes for agents.\n")


@pytest.mark.parametrize("folder", ["bank_mcp", "./bank_mcp/", "generated/bank_mcp", "{top}/generated/bank_mcp"])
def test_a_folder_at_a_revision_from_a_subfolder(repository, monkeypatch, folder):
    monkeypatch.chdir(repository / "generated")
    assert rules(diff(f"HEAD:{folder.format(top=repository)}", "bank_mcp")) == {"argument-removed"}


def test_a_package_that_a_revision_lacks(repository, monkeypatch):
    monkeypatch.chdir(repository)
    added = rules(diff("empty:generated/bank_mcp", "generated/bank_mcp"))
    assert added == {"write-tool-added", "read-tool-added", "server-changed"}
    assert rules(diff("main:generated/bank_mcp", "empty:generated/bank_mcp")) == {"tool-removed"}


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("nowhere", "no such folder"),
        ("generated", "it has no manifest.json"),
        ("main:generated", "it has no manifest.json"),
        ("mian:generated/bank_mcp", "git knows no revision 'mian'"),
        ("--output=written:generated/bank_mcp", "expected a branch, tag or commit"),
        (":generated/bank_mcp", "expected a branch, tag or commit"),
        ("main:generated/*", "neither"),
    ],
)
def test_bad_sources(repository, monkeypatch, source, message):
    monkeypatch.chdir(repository)
    with pytest.raises(UsageError, match=message):
        diff(source, "empty:generated/bank_mcp")


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("manifest.json", '"format": 1', '"format": 2', "has format 2.*Upgrade toolkiln"),
        ("manifest.json", '"toolkiln"', '"other"', "not toolkiln's"),
        ("manifest.json", '"destructive"', '"peek"', "damaged"),
        ("manifest.json", "600/minute", "often", "damaged"),
        ("schemas.json", '"create"', '"make"', "only one of its two JSON files has the tool 'create'"),
        ("schemas.json", "{", "<<<<<<< HEAD\n{", "cannot read schemas.json"),
    ],
)
def test_bad_packages(tmp_path, name, old, new, message):
    file = build(tmp_path, {}) / name
    file.write_text(file.read_text().replace(old, new, 1))
    with pytest.raises(UsageError, match=message):
        diff(str(tmp_path), str(tmp_path))


def test_line_endings_and_a_byte_order_mark_are_no_change(tmp_path):
    old = build(tmp_path / "a:b", {})
    for file in shutil.copytree(old, tmp_path / "new").iterdir():
        file.write_text(file.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert diff(str(old), str(tmp_path / "new")) == []


def test_json(tmp_path):
    assert json.loads(as_json(findings(tmp_path, {}, {"Wallet properties state": GONE}))) == {
        "summary": {"security": 0, "breaking": 1, "safe": 0},
        "changes": [
            {
                "rule": "result-field-removed",
                "level": "breaking",
                "purpose": "A documented result field is gone.",
                "tools": ["get", "list"],
                "where": "state",
                "schema": "Wallet",
                "detail": "",
            }
        ],
    }


@pytest.mark.parametrize(
    "text",
    [
        "@team #1 https://x.example",
        "` @team `` [a](b) ``` @team ````",
        "<img src=x> | a |\\",
        "\n# @team\r\x1b[2J\x9b\u202e",
    ],
)
def test_a_documents_text_stays_text(tmp_path, text):
    after = {"Wallet properties more": thing(**{text: TEXT}), "tools get description": text, "info version": text}
    found = findings(tmp_path, {"Wallet properties more": thing()}, after)
    for output in as_text(found), as_markdown(found), as_json(found):
        assert output.replace("\n", "").isprintable()
    blocks = MarkdownIt("commonmark").enable("table").parse(as_markdown(found))
    assert {block.tag for block in blocks} == {"p", "ul", "li", ""}
    assert sum(block.type == "list_item_open" for block in blocks) == len(found)
    inline = [token for block in blocks for token in block.children or ()]
    assert {token.type for token in inline} == {"text", "code_inline", "strong_open", "strong_close"}
    assert not set("@#/<|`") & set("".join(token.content for token in inline if token.type == "text"))


def test_markdown_fits_a_pull_request_comment(tmp_path):
    many = {f"Wallet properties field_{number}_{'x' * 100}": TEXT for number in range(1000)}
    text = as_markdown(findings(tmp_path, {}, many | {"tools get scope": None}))
    assert len(text) < 65_536 and "scope-dropped" in text and "more do not fit here" in text
