"""`toolkiln generate` and the folder that it writes."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.generate.building import LEDGER
from tests.support.processes import serve, toolkiln
from tests.support.upstream import Upstream, json_answer
from toolkiln.errors import UsageError
from toolkiln_codegen.output.folder import MARK, Change, compare, write

OVERLAY = """\
result: {unwrap: data, fill_defaults: true}
tools:
  create_wallet:
    operation: createWallet
    hidden: {source: agent}
    arguments: {currency: {default: EUR}, name: {name: label}}
  update_wallet:
    operation: updateWallet
    keep: {from: getWallet, fields: [name, currency], not_kept: [balance, source]}
  list_wallets: {operation: listWallets}
skip: {getWallet: only for keep, deleteWallet: dangerous}
"""
OUT = Path("generated/ledger_mcp")


def contents(folder):
    paths = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
    return {path.relative_to(folder): path.is_file() and path.read_bytes() for path in paths}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    project = tmp_path_factory.mktemp("project")
    (inputs := project / "openapi/ledger").mkdir(parents=True)
    shutil.copy(LEDGER, inputs / "openapi.yaml")
    (inputs / "overlay.yaml").write_text(OVERLAY)
    done = toolkiln("generate", cwd=project)
    assert (done.returncode, done.stderr) == (0, "")
    assert "ledger_mcp: 3 tools, tool list 1." in done.stdout
    return project


@pytest.fixture
def project(original, tmp_path):
    return shutil.copytree(original, tmp_path / "project")


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_the_package_serves_the_overlays_policy(original):
    stored = {"data": {"id": "w1", "name": "Cash", "currency": "NOK"}}
    with (
        Upstream(lambda _: json_answer(stored)) as upstream,
        serve(original / OUT, BFF_BASE_URL=upstream.url) as server,
    ):
        assert server.call("create_wallet", {"label": "Cash"}).json == stored["data"] | {"balance": 0}
        assert not server.call("update_wallet", {"id": "w1", "name": "Coins"}).is_error
    created, read, updated = upstream.received
    assert created.json == {"name": "Cash", "currency": "EUR", "source": "agent"}
    assert (read.method, read.target, updated.json) == ("GET", "/wallets/w1", {"name": "Coins", "currency": "NOK"})


def test_the_server_module_loads_no_client(original):
    code = "import sys, ledger_mcp.server; print(*sorted(name for name in sys.modules if 'ledger' in name))"
    loaded = subprocess.check_output([sys.executable, "-B", "-c", code], cwd=original / "generated", text=True)
    assert loaded.split() == ["ledger_mcp", "ledger_mcp.operations", "ledger_mcp.server", "ledger_mcp.tools"]


def test_the_bytes_do_not_depend_on_the_folder_the_hash_seed_or_ruff_settings(project):
    (project / "ruff.toml").write_text('line-length = 40\n[format]\nquote-style = "single"\n')
    inputs = ["openapi/ledger/openapi.yaml", "--overlay", "openapi/ledger/overlay.yaml"]
    assert toolkiln("generate", *inputs, "--out", "new/my-api", cwd=project, PYTHONHASHSEED=7).returncode == 0
    assert contents(project / "new/my-api") == contents(project / OUT)


def test_check_passes_on_a_windows_checkout_with_caches(project):
    for path in (project / OUT).rglob("*.*"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    (project / OUT / "__pycache__").mkdir(exist_ok=True)
    (project / OUT / "__pycache__/tools.pyc").touch()
    done = toolkiln("generate", "--check", cwd=project)
    assert (done.returncode, done.stdout.endswith("up to date\n")) == (0, True)


def test_check_reports_changed_missing_and_leftover_files_and_writes_nothing(project):
    edit(project / OUT / "tools.py", '"agent"', '"admin"')
    (project / OUT / "TOOLS.md").unlink()
    (project / OUT / "client/notes.txt").write_text("mine")
    before = contents(project)
    done = toolkiln("generate", "--check", cwd=project)
    assert (done.returncode, contents(project)) == (1, before)
    assert {
        '-        hidden={"source": "admin"},',
        '+        hidden={"source": "agent"},',
        "missing: generated/ledger_mcp/TOOLS.md",
        "leftover: generated/ledger_mcp/client/notes.txt",
    } <= set(done.stdout.splitlines())


def test_an_operation_neither_listed_nor_skipped_is_named_and_fails_only_the_check(project):
    edit(project / "openapi/ledger/overlay.yaml", ", deleteWallet: dangerous", "")
    for flags, code in (([], 0), (["--check"], 1)):
        done = toolkiln("generate", *flags, cwd=project)
        assert done.returncode == code
        assert 'overlay.yaml:2: "deleteWallet" (DELETE /wallets/{id}) is not served' in done.stderr


def test_a_stale_module_is_removed_and_a_users_files_are_not(project):
    edit(project / "openapi/ledger/overlay.yaml", "  list_wallets: {operation: listWallets}\n", "")
    mine = [project / OUT / "client/api/mine.py", project / OUT / "tools_backup.py"]
    mine[0].write_text("x = 1\n")
    shutil.copy(project / OUT / "tools.py", mine[1])
    done = toolkiln("generate", cwd=project)
    assert done.returncode == 0 and "list_wallets.py" in done.stdout
    assert not (project / OUT / "client/api/list_wallets.py").exists()
    assert all(path.exists() and f"{path.name}: not generated, so left alone" in done.stderr for path in mine)


def test_a_failed_build_leaves_the_package_whole(project):
    edit(project / "openapi/ledger/overlay.yaml", "source: agent", "sorce: agent")
    before = contents(project)
    done = toolkiln("generate", cwd=project)
    assert (done.returncode, contents(project)) == (2, before)
    assert done.stderr.endswith('overlay.yaml:5: create_wallet has no argument "sorce"; closest is "source"\n')


def test_a_folder_without_its_overlay_does_not_serve_everything(project):
    (project / "openapi/ledger/overlay.yaml").rename(project / "openapi/ledger/overlay.yaml.txt")
    done = toolkiln("generate", cwd=project)
    assert (done.returncode, "exactly one of overlay.yaml" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "no openapi/NAME/ folder here"),
        ([LEDGER], "--out my_mcp"),
        (["--out", "x"], "go with a SPEC"),
        ([LEDGER, "--overlay", "none.yaml", "--out", "x"], "none.yaml: cannot read the overlay"),
    ],
)
def test_a_mistaken_command_gets_a_message(arguments, message):
    done = toolkiln("generate", *arguments)
    assert (done.returncode, message in done.stderr, "Traceback" in done.stderr) == (2, True, False)


def test_a_folder_that_toolkiln_did_not_write_is_refused(tmp_path):
    (tmp_path / "manifest.json").write_text('{"name": "a web app"}')
    with pytest.raises(UsageError, match="toolkiln did not write"):
        compare({"manifest.json": "{}"}, tmp_path)
    with pytest.raises(UsageError, match="is a file"):
        compare({}, tmp_path / "manifest.json")


def test_a_package_with_a_badly_merged_manifest_is_still_ours(project):
    (project / OUT / "manifest.json").write_text("<<<<<<< HEAD")
    assert Change("manifest.json", b"<<<<<<< HEAD", b"{}") in compare({"manifest.json": "{}"}, project / OUT)


def test_a_write_that_fails_part_way_is_undone(tmp_path):
    old = {"server.py": f"# {MARK}\n", "a.py": "old", "client/stale.py": f"# {MARK}\n"}
    write(compare(old, tmp_path), tmp_path)
    (tmp_path / "z.py").mkdir()
    before = contents(tmp_path)
    new = {"server.py": old["server.py"], "a.py": "new", "b/c.py": "new", "z.py": "a folder is in the way"}
    with pytest.raises(UsageError, match="it is as it was"):
        write(compare(new, tmp_path), tmp_path)
    assert contents(tmp_path) == before


def test_a_huge_difference_is_summed_up():
    old, new = ("".join(f"{word} {n}\n" for n in range(5000)).encode() for word in ("old", "new"))
    lines = list(Change("schemas.json", old, new).diff(Path("out")))
    assert (len(lines), lines[1], lines[-1]) == (21, "-old 0", "+new 9")


def test_nothing_is_written_through_a_link_inside_the_package(project, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside")
    (outside / "get_wallet.py").write_text("mine")
    shutil.rmtree(project / OUT / "client/api")
    (project / OUT / "client/api").symlink_to(outside)
    done = toolkiln("generate", cwd=project)
    assert done.returncode == 2 and "remove the link" in done.stderr
    assert contents(outside) == {Path("get_wallet.py"): b"mine"}


@pytest.mark.parametrize("left", ["", "# nothing yet\n"])
def test_an_emptied_overlay_does_not_empty_the_package(project, left):
    (project / "openapi/ledger/overlay.yaml").write_text(left)
    before = contents(project)
    done = toolkiln("generate", cwd=project)
    assert (done.returncode, "the overlay is empty" in done.stderr, contents(project)) == (2, True, before)
