"""One HTTP exchange with one service: no redirect, retry or cookie, and bounded in time and size."""

import math
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

from msgspec import Struct
from pyreqwest.client import ClientBuilder
from pyreqwest.exceptions import PyreqwestError
from pyreqwest.http import Url
from pyreqwest.response import Response

from toolkiln.addresses import is_loopback
from toolkiln.errors import UsageError
from toolkiln.request import Request

MAX_REPLY_BYTES = 16 * 2**20


class Reply(Struct):
    status: int
    body: bytes = b""
    content_type: str = ""
    location: str = ""
    retry_after: str = ""
    oversized: bool = False
    """The body passed the limit and was dropped."""

    @property
    def wait(self) -> int | None:
        """The whole seconds that the service asked us to wait, if it said."""
        try:
            if self.retry_after[:1].isdigit():
                return math.ceil(float(self.retry_after))
            return max(0, math.ceil((parsedate_to_datetime(self.retry_after) - datetime.now(UTC)).total_seconds()))
        except (ValueError, TypeError, OverflowError):
            return None


class TransportFault(Exception):
    """No whole reply came. That says nothing of whether the service acted."""

    def __init__(self, reason: str, timed_out: bool = False) -> None:
        super().__init__(reason)
        self.timed_out = timed_out


class Transport:
    def __init__(self, base_url: str, ca_bundle: bytes = b"", limit: int = MAX_REPLY_BYTES) -> None:
        self.base_url = base_url
        self.limit = limit
        builder = ClientBuilder().follow_redirects(False).user_agent("toolkiln")
        host = Url(base_url).host_str or ""
        if is_loopback(host) or host in ("0.0.0.0", "[::]"):
            builder = builder.no_proxy()
        try:
            for certificate in ca_bundle.split(b"-----BEGIN CERTIFICATE-----")[1:]:
                builder = builder.add_root_certificate_pem(b"-----BEGIN CERTIFICATE-----" + certificate)
            self._client = builder.build()
        except ValueError:
            raise UsageError("TLS cannot be set up: check BFF_CA_BUNDLE, SSL_CERT_FILE and SSL_CERT_DIR") from None

    async def send(self, request: Request, seconds: float) -> Reply:
        builder = self._client.request(request.method, self.base_url + request.target).headers(request.headers)
        if request.body is not None:
            builder = builder.body_bytes(request.body)
        elif request.method in ("POST", "PUT", "PATCH"):
            builder = builder.header("content-length", "0")  # Some servers answer 411 without it.
        try:
            async with builder.timeout(timedelta(seconds=seconds)).build_streamed() as response:
                reply = Reply(response.status, b"", _header(response, "content-type"))
                if reply.status != 200:
                    reply.location, reply.retry_after = _header(response, "location"), _header(response, "retry-after")
                read, chunks, size = response.body_reader.read_chunk, [], 0
                while (chunk := await read()) is not None:
                    size += len(chunk)
                    if size > self.limit:
                        reply.oversized = True
                        return reply
                    chunks.append(chunk)
                reply.body = b"".join(chunks)
                return reply
        except PyreqwestError as error:
            raise TransportFault(_reason(error), isinstance(error, TimeoutError)) from None

    async def close(self) -> None:
        await self._client.close()


def _header(response: Response, name: str) -> str:
    try:
        return response.get_header(name) or ""
    except ValueError:  # The library has no way to read a value that is not ASCII.
        return ""


def _reason(error: PyreqwestError) -> str:
    """In our own words: the library's text can quote the URL, and a URL can hold a key."""
    if isinstance(error, TimeoutError):
        return "no whole reply came in time"
    said = str(error).lower()
    for sign, reason in (
        ("certificate", "its TLS certificate could not be verified"),
        ("connection refused", "the connection was refused"),
        ("dns error", "its host name could not be resolved"),
    ):
        if sign in said:
            return reason
    return "the connection failed or the reply was broken"
