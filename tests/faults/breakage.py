"""Ways for a scripted server to fail. Each takes the socket, and ends when the gateway hangs up or soon after."""

import os
import socket
import struct
import threading
import time
import zlib
from functools import cache

from tests.support.upstream import Answer

MEBIBYTE = b" " * 2**20
_JSON = b"HTTP/1.1 200 OK\r\ncontent-type: application/json\r\n"


def close(connection):
    connection.shutdown(socket.SHUT_RDWR)


def reset(connection):
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    os.close(connection.detach())


def hang(connection):
    connection.settimeout(90)
    connection.recv(1)


def drip(connection, start=_JSON + b"content-length: 100000\r\n\r\n"):
    """Never silent for long, so only a limit on the whole request ends it. It outlasts a test client's patience."""
    connection.sendall(start)
    for _ in range(1800):
        connection.sendall(b"1")
        time.sleep(0.05)


def drip_head(connection):
    drip(connection, _JSON + b"x-slow: ")


def cut(connection):
    connection.sendall(_JSON + b'content-length: 1000\r\n\r\n{"balance": 1')


def cut_chunked(connection):
    """What has come is valid JSON, and is not what was meant."""
    connection.sendall(_JSON + b"transfer-encoding: chunked\r\n\r\n2\r\n12\r\n")


def not_http(connection):
    connection.sendall(b"220 mail ready\r\n\r\n")


def gigabyte(connection):
    connection.sendall(_JSON + b"content-length: %d\r\n\r\n" % 2**30)
    for _ in range(1024):
        connection.sendall(MEBIBYTE)


def gigabyte_head(connection):
    connection.sendall(_JSON + b"x-long: ")
    for _ in range(1024):
        connection.sendall(MEBIBYTE)


@cache
def bomb():
    """A gigabyte as a megabyte of gzip. A full flush makes a block stand alone, so one can be repeated."""
    packer = zlib.compressobj(9, wbits=31)
    first, block = (packer.compress(MEBIBYTE) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return Answer(200, first + block * 1023, {"content-type": "application/json", "content-encoding": "gzip"})


class Gate(threading.Event):
    """A script that holds each request until `set`, or until the block ends."""

    def __init__(self, answer=lambda request: Answer()):
        super().__init__()
        self._answer = answer

    def __call__(self, request):
        self.wait(60)
        return self._answer(request)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.set()
