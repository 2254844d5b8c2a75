"""The wire cases, and how a case's replies and expected requests are read."""

import base64
import json
from pathlib import Path
from urllib.parse import parse_qsl

import yaml

from tests.support.upstream import Answer, json_answer

CASES = {path.stem: yaml.safe_load(path.read_bytes()) for path in sorted(Path(__file__).parent.glob("*.yaml"))}


def scripted(call):
    given = call.get("upstream_replies", {})
    status, headers = given.get("status", 200), given.get("headers", {})
    if "text" in given or "base64" in given:
        return Answer(status, given["text"].encode() if "text" in given else base64.b64decode(given["base64"]), headers)
    return json_answer(given.get("json", {}), status, headers)


def spelt(value):
    """For comparing JSON values, as Python holds that `True == 1`."""
    return json.dumps(value, sort_keys=True)


def assert_request(got, want):
    assert (got.method, _split(got.target)) == (want["method"], _split(want["target"])), got
    for header, value in want.get("headers", {}).items():
        assert value in (got.headers[header], header == "content-type" and got.headers[header].split(";")[0]), got
    text = got.body.decode(errors="replace")
    assert "json" not in want or spelt(got.json) == spelt(want["json"]), got
    assert "form" not in want or dict(parse_qsl(text, keep_blank_values=True)) == want["form"], got
    assert text == want.get("text", text), got
    assert all(part in text for part in want.get("body_contains", [])), got


def _split(target):
    path, _, query = target.partition("?")
    return path, sorted(parse_qsl(query, keep_blank_values=True), key=lambda pair: pair[0])
