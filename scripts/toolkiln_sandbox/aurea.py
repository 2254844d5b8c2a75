"""A stand-in for Aurea: a few cases and the rule that moves them."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from toolkiln_sandbox.hosting import hosted

SERVICES = {
    "US_VISA": "US Visa Application",
    "DIGITAL_NOMAD_VISA": "Digital Nomad Visa",
    "CITIZENSHIP_APPLICATION": "Citizenship Application",
    "SPANISH_DRIVERS_LICENSE": "Spanish Driver's License Exchange",
}
NEXT_STATUS = dict(pairwise(["INTAKE", "DOCUMENTS_PENDING", "SUBMITTED", "IN_REVIEW", "APPROVED"]))
FIELDS = "id", "clientName", "service", "status", "country", "createdAt"
CASES = (
    ("1", "Sample Client One", "US_VISA", "DOCUMENTS_PENDING", "BR", "2025-01-15T10:00:00.000Z"),
    ("2", "Sample Client Two", "DIGITAL_NOMAD_VISA", "INTAKE", "US", "2025-02-03T09:30:00.000Z"),
    ("3", "Sample Client Three", "CITIZENSHIP_APPLICATION", "IN_REVIEW", "CO", "2025-03-20T14:15:00.000Z"),
    ("4", "Sample Client Four", "SPANISH_DRIVERS_LICENSE", "SUBMITTED", "AR", "2025-04-08T08:45:00.000Z"),
    ("5", "Sample Client Five", "DIGITAL_NOMAD_VISA", "APPROVED", "CA", "2024-11-12T16:20:00.000Z"),
    ("6", "Sample Client Six", "US_VISA", "REJECTED", "MX", "2024-12-02T11:05:00.000Z"),
)


class Aurea:
    url: str

    def __init__(self) -> None:
        self.cases = {case[0]: dict(zip(FIELDS, case, strict=True)) for case in CASES}
        self.advances: Counter[str] = Counter()
        """How often each case was asked to advance, whether or not it moved."""

    @contextmanager
    def serving(self, port: int = 0) -> Iterator[dict[str, str]]:
        """Listens until the block ends, and yields the settings that point a gateway here."""
        routes = [
            Route("/cases", self._list_cases),
            Route("/cases/{id}", self._get_case),
            Route("/cases/{id}/advance", self._advance, methods=["POST"]),
            Route("/services", self._list_services),
        ]
        with hosted((Starlette(routes=routes), port)) as (self.url,):
            yield {"BFF_BASE_URL": self.url}

    async def _list_cases(self, request: Request) -> JSONResponse:
        return JSONResponse([case for case in self.cases.values() if case["status"] in NEXT_STATUS])

    async def _get_case(self, request: Request) -> JSONResponse:
        case = self.cases.get(request.path_params["id"])
        return JSONResponse(case) if case else JSONResponse({"message": "Case not found"}, 404)

    async def _advance(self, request: Request) -> JSONResponse:
        self.advances[request.path_params["id"]] += 1
        if case := self.cases.get(request.path_params["id"]):
            case["status"] = NEXT_STATUS.get(case["status"], case["status"])
        return await self._get_case(request)

    async def _list_services(self, request: Request) -> JSONResponse:
        return JSONResponse([{"id": key, "label": label} for key, label in SERVICES.items()])
