"""toolkiln as a user gets it: in a fresh environment, away from the checkout."""

import json
import re
import subprocess
import sys
import time

import pytest

from tests.support.processes import ROOT, environment, running
from tests.support.upstream import Upstream, json_answer
from toolkiln_sandbox.aurify import Aurify

pytestmark = pytest.mark.interop
DOCUMENT = """
openapi: 3.1.0
info: {title: Library, version: "1"}
paths:
  /books/{id}:
    get:
      operationId: getBook
      parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
      responses:
        "200":
          description: A book
          content:
            application/json:
              schema: {type: object, properties: {title: {type: string}}}
"""


def output(folder, *command):
    done = subprocess.run(
        list(map(str, command)), cwd=folder, env=environment(), capture_output=True, text=True, timeout=600
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel(folder):
    output(folder, sys.executable, "-m", "pip", "wheel", "--disable-pip-version-check", "--no-deps", ROOT)
    (built,) = folder.glob("toolkiln-*.whl")
    return built


def git_url(folder):
    """A repository of the working tree as it is now, without what git ignores."""
    output(folder, "git", "init", "repository")
    git = ["git", f"--git-dir={folder}/repository/.git", f"--work-tree={ROOT}"]
    output(ROOT, *git, "add", ".")
    settings = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    output(ROOT, *git, *settings, "commit", "--no-verify", "-m", "Snapshot")
    return f"git+{(folder / 'repository').as_uri()}"


@pytest.fixture(scope="module", params=[wheel, git_url])
def programs(request, tmp_path_factory):
    """The environment's bin folder. The pins only choose versions: the package's own metadata decides what comes."""
    folder = tmp_path_factory.mktemp("installed")
    output(folder, sys.executable, "-m", "venv", "venv")
    options = ["--disable-pip-version-check", "--no-compile", "--constraint", ROOT / "requirements.txt"]
    output(folder, folder / "venv/bin/pip", "install", *options, request.param(folder))
    return folder / "venv/bin"


def test_nothing_comes_from_the_checkout(programs, tmp_path):
    found = output(tmp_path, programs / "python", "-c", "import toolkiln; print(toolkiln.__file__)")
    assert found.startswith(str(programs.parent))
    assert "connect" in output(tmp_path, programs / "toolkiln", "--help")


def test_demo(programs):
    with running([programs / "toolkiln", "demo"]) as demo:
        deadline = time.monotonic() + 60
        while not (token := re.search(r"Token: +(\S+)\n", demo.stderr)):
            assert time.monotonic() < deadline, demo.stderr
            time.sleep(0.02)
        assert demo.call("list_wallets", token=token[1]).json


def test_serve_aurify(programs):
    sandbox = Aurify()
    with sandbox.serving() as upstream, running([programs / "toolkiln", "serve", "aurify"], **upstream) as gateway:
        assert gateway.call("list_wallets", token=sandbox.token).json


def test_generate_from_a_users_document(programs, tmp_path):
    toolkiln = programs / "toolkiln"
    (tmp_path / "openapi.yaml").write_text(DOCUMENT)
    output(tmp_path, toolkiln, "init", "openapi.yaml")
    output(tmp_path, toolkiln, "generate", "openapi.yaml", "--overlay", "overlay.yaml", "--out", "library_mcp")
    output(tmp_path, programs / "python", "-c", "import library_mcp.client.api.get_book")
    assert "library" in json.loads(output(tmp_path, toolkiln, "connect", "cursor", "library_mcp"))["mcpServers"]
    with (
        Upstream(lambda request: json_answer({"title": "Middlemarch"})) as upstream,
        running([toolkiln, "serve", tmp_path / "library_mcp"], BFF_BASE_URL=upstream.url) as gateway,
    ):
        assert gateway.call("get_book", {"id": 7}).json == {"title": "Middlemarch"}
    assert [request.target for request in upstream.received] == ["/books/7"]
