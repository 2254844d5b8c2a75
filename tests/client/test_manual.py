import re
import subprocess
import sys

import httpx

from tests.support.processes import ROOT, environment
from tests.support.sandboxes import bearer
from toolkiln_sandbox.aurify import Aurify


def test_the_example_runs_against_the_sandbox():
    [example] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/typed-client.md").read_text("utf-8"), re.DOTALL)
    sandbox = Aurify()
    with sandbox.serving() as urls:
        reply = httpx.post(f"{sandbox.auth_url}/auth/pat/exchange", headers=bearer(sandbox.token), trust_env=False)
        settings = environment(**urls, AURIFY_JWT=reply.json()["data"]["accessToken"])
        done = subprocess.run([sys.executable, "-c", example], env=settings, capture_output=True, text=True)
    assert done.stdout.split() == ["Holiday", "401"], done.stderr
