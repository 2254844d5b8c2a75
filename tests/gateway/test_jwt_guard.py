"""The JWT guard, against a JWKS server on loopback."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec, rsa

from tests.support.processes import serve
from tests.support.upstream import Answer, Upstream, json_answer

ISSUER, AUDIENCE = "https://issuer.example", "bank"
KEYS = {"first": rsa.generate_private_key(65537, 2048), "second": ec.generate_private_key(ec.SECP256R1())}
ALGORITHMS = {"first": "RS256", "second": "ES256"}


def published(*names):
    keys = [
        jwt.get_algorithm_by_name(ALGORITHMS[name]).to_jwk(KEYS[name].public_key(), as_dict=True) | {"kid": name}
        for name in names
    ]
    return json_answer({"keys": [*keys, {"kty": "oct", "kid": "shared", "k": "a" * 43}]})


def signed(kid="first", key=None, algorithm=None, **changes):
    claims = {"iss": ISSUER, "aud": AUDIENCE, "sub": "one", "exp": int(time.time()) + 600, "scope": "look"} | changes
    claims = {name: value for name, value in claims.items() if value is not None}
    key = KEYS.get(kid, KEYS["first"]) if key is None else key
    return jwt.encode(claims, key, algorithm or ALGORITHMS.get(kid, "RS256"), {"kid": kid})


def guard(package, api, issuer):
    settings = {"MCP_JWKS_URL": f"{issuer.url}/keys?v=1", "MCP_JWT_ISSUER": ISSUER, "MCP_JWT_AUDIENCE": AUDIENCE}
    return serve(package, BFF_BASE_URL=api.url, BFF_API_KEY="gateway-key", **settings)


@pytest.fixture(scope="module")
def guarded(open_package, services):
    with Upstream(lambda request: published("first")) as issuer, guard(open_package, services[0], issuer) as gateway:
        yield gateway


@pytest.mark.parametrize("claims", [{}, {"scope": None, "scp": ["look"]}, {"aud": ["other", AUDIENCE]}])
def test_a_good_token_has_its_scopes_and_stays_in_the_gateway(guarded, api, claims):
    token = signed(**claims)
    assert set(guarded.tools(token)) == {"list_accounts", "get_account", "get_statement"}
    assert "scope pay" in guarded.call("pay", {"amount": 1}, token).text
    guarded.call("get_statement", token=token)
    assert [request.headers["authorization"] for request in api.received] == ["Bearer gateway-key"]


@pytest.mark.parametrize(
    "make",
    [
        lambda: "not.a.jwt",
        lambda: signed(exp=int(time.time()) - 1),
        lambda: signed(exp=None),
        lambda: signed(nbf=int(time.time()) + 600),
        lambda: signed(iss="https://other.example"),
        lambda: signed(iss=ISSUER[:-3]),
        lambda: signed(aud="other"),
        lambda: signed(aud=None),
        lambda: signed(key=rsa.generate_private_key(65537, 2048)),
        lambda: signed(key="", algorithm="none"),
        lambda: signed(key="s" * 32, algorithm="HS256"),
        lambda: signed(key=KEYS["second"], algorithm="ES256"),
        lambda: signed("shared", jwt.utils.base64url_decode("a" * 43), "HS256"),
    ],
)
def test_a_token_that_does_not_verify_is_401(guarded, api, make):
    assert guarded.post("tools/call", {"name": "get_statement"}, make()).status_code == 401
    assert api.received == []


def test_a_verified_token_is_not_remembered_past_its_expiry(guarded):
    expiry = int(time.time()) + 3
    token = signed(exp=expiry)
    assert guarded.post("tools/list", {}, token).status_code == 200
    time.sleep(expiry - time.time() + 0.1)
    assert guarded.post("tools/list", {}, token).status_code == 401


def test_the_caller_is_the_subject_not_the_token(guarded, api):
    for token in (signed(jti="a"), signed(jti="b"), signed(sub="two")):
        guarded.call("get_statement", token=token)
    first, again, other = (line["caller"] for line in guarded.audit[-3:])
    assert first == again != other


def test_the_401_names_the_metadata_that_names_the_issuer(guarded):
    challenge = guarded.post("tools/list", {}).headers["www-authenticate"]
    metadata = guarded.http.get(challenge.split('resource_metadata="')[1].rstrip('"')).json()
    assert (metadata["resource"], metadata["authorization_servers"]) == (f"{guarded.url}/mcp", [ISSUER])
    assert set(metadata["scopes_supported"]) == {"look", "pay", "close"}


def test_keys_are_cached_and_rotate_without_blocking_other_calls(open_package, api):
    asked, release = threading.Event(), threading.Event()

    def slow_rotation(request):
        asked.set()
        release.wait(30)
        return published("second")

    with Upstream(lambda request: Answer(503)) as issuer, guard(open_package, api, issuer) as gateway:
        assert gateway.post("tools/list", {}, signed()).status_code == 503
        issuer.answer = lambda request: published("first")
        assert all(gateway.tools(signed(jti=str(number))) for number in range(5))
        assert [request.target for request in issuer.received] == ["/keys?v=1"] * 2
        issuer.answer = slow_rotation
        with ThreadPoolExecutor() as pool:
            waiting = pool.submit(gateway.tools, signed("second"))
            assert asked.wait(30)
            assert gateway.tools(signed(jti="meanwhile")) and not waiting.done()
            release.set()
            assert waiting.result()
        assert gateway.post("tools/list", {}, signed(jti="retired")).status_code == 401
