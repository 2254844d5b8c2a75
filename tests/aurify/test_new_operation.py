from copy import deepcopy

from tests.support.processes import ROOT, generate
from tests.support.sandboxes import aurify_gateway, document

LINES = """
tools:
  list_dashboard_wallets:
    operation: GET /dashboard/wallets
    scope: analytics:read
    description: List the wallets that analytics knows.
"""


def test_an_operation_and_a_few_overlay_lines_make_a_working_tool(tmp_path):
    api = deepcopy(document("aurify"))
    api["paths"]["/dashboard/wallets"] = {"get": {"operationId": "new", "responses": {"200": {"description": "OK"}}}}
    overlay = (ROOT / "openapi/aurify/overlay.yaml").read_text().replace("\ntools:\n", LINES)
    overlay = "".join(line for line in overlay.splitlines(keepends=True) if "listDashboardWallets" not in line)
    with aurify_gateway(package=generate(tmp_path, api, overlay)) as stack:
        rows = stack.gateway.call("list_dashboard_wallets", token=stack.sandbox.token).json
    assert "BCA Payroll" in [row["wallet_name"] for row in rows]
