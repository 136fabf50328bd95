"""The key goes to the gateway and nowhere else."""

import pytest

from generator.evidence.problems import Refused
from generator.runner.gateway import Access
from generator.runner.gateway import Gateway as Address
from tests.runner.runs import MANIFEST, PAIR, RECEIPT, right_answer, rows
from tests.support.gateway import Gateway, completion, error, reply
from tests.support.projects import snapshot

KEY = "made-up/key+7f3a9c1e5b"


def assert_no_key(project, *results):
    for text in [*(result.text for result in results), *map(bytes.decode, snapshot(project.root).values())]:
        assert "made-up" not in text and "7f3a9c1e5b" not in text


def test_a_loopback_server_needs_no_key(project, gateway):
    project.run(*PAIR).ok()
    assert not any("Authorization" in request.headers for request in gateway.requests)


def test_a_gateway_that_echoes_the_key(project, gateway, monkeypatch):
    monkeypatch.setenv("OPENROUTER_API_KEY", f"{KEY}\n")
    gateway.faults = {
        1: completion(f"Your key is {KEY}", KEY, model=KEY, provider=KEY),
        2: error(500, "x" * 190 + KEY),  # where the message is cut
        3: reply({"error": {"code": KEY}}, 502),
        4: completion(KEY.replace("/", "\\/")),
        5: error(401, f"Bad key: {KEY}"),
    }
    first = project.run(*PAIR).refused("Bad key: [redacted]")
    assert_no_key(project, first, project.run(*PAIR, "--resume").ok())
    assert {request.headers["Authorization"] for request in gateway.requests} == {f"Bearer {KEY}"}
    assert rows(project)[0]["output"] == "Your key is [redacted]"


@pytest.mark.parametrize(
    ("address", "in_environment"),
    [
        ("http://user:{key}@{host}/v1", False),
        ("http://{key}@{host}/v1", False),
        ("http://{host}/v1?api-key={key}", False),
        ("http://{host}/{key}/v1", True),
        ("http://{host}/v1?k={key}#{key}", True),
    ],
)
def test_a_key_in_the_address(project, gateway, monkeypatch, address, in_environment):
    quoted = KEY.replace("/", "%2F").replace("+", "%2B")
    monkeypatch.setenv("OPENROUTER_BASE_URL", address.format(key=quoted, host=f"127.0.0.1:{gateway.server_port}"))
    monkeypatch.setenv("OPENROUTER_API_KEY", KEY if in_environment else "")
    gateway.faults = {1: error(404, f"No {quoted} here"), 3: error(500, KEY)}
    assert_no_key(project, project.run(*PAIR, "--dry-run").ok(), project.run(*PAIR).refused(), project.run(*PAIR).ok())
    assert project.json(MANIFEST)["configurations"][0]["route"].startswith("http://127.0.0.1:")


@pytest.mark.parametrize(
    "address", [KEY, f"ftp://127.0.0.1/{KEY}", f"http://127.0.0.1:{KEY}", "http://127.0.0.1:99999"]
)
def test_an_unusable_address_is_not_shown(project, monkeypatch, address):
    monkeypatch.setenv("OPENROUTER_BASE_URL", address)
    assert_no_key(project, project.run(*PAIR).refused("OPENROUTER_BASE_URL"))


@pytest.mark.parametrize("key", [f"{KEY}\nmore", f"{KEY}é", f"Bearer {KEY}"])
def test_a_key_that_cannot_be_a_header(project, gateway, monkeypatch, key):
    monkeypatch.setenv("OPENROUTER_API_KEY", key)
    assert_no_key(project, project.run(*PAIR).refused("OPENROUTER_API_KEY"))
    assert gateway.requests == []


@pytest.mark.parametrize(
    "options", [("--note", f"key {KEY}"), ("--param", f"user={KEY}"), ("--param", "api_key=another-7f3a9c1e5b")]
)
def test_a_key_on_the_command_line_is_refused(project, gateway, monkeypatch, options):
    monkeypatch.setenv("OPENROUTER_API_KEY", KEY)
    assert_no_key(project, project.run(*PAIR, *options).refused("credential"))
    assert gateway.requests == []


@pytest.mark.parametrize("placeholder", ["cat", "1", "Pet"])
def test_a_placeholder_key_does_not_alter_outputs(project, gateway, monkeypatch, placeholder):
    monkeypatch.setenv("OPENROUTER_API_KEY", placeholder)
    project.run(*PAIR).ok()
    assert project.json(RECEIPT)["totals"]["task_acceptance"]["count"] == 6


def test_a_local_request_does_not_go_through_a_proxy(project, gateway, monkeypatch):
    with Gateway(right_answer) as proxy:
        for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, proxy.url.removesuffix("/v1"))
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        project.run(*PAIR).ok()
        assert (len(proxy.requests), len(gateway.requests)) == (0, 6)


# These hold addresses off this machine, so they call the check alone, which opens no connection.
@pytest.mark.parametrize(
    ("address", "key", "words"),
    [
        ("http://gateway.invalid/v1", KEY, "unencrypted"),
        ("http://127.0.0.1.invalid/v1", KEY, "unencrypted"),
        ("http://user:secret@gateway.invalid/v1", "", "unencrypted"),
        ("https://gateway.invalid/v1", "", "needs a key"),
        ("", "", "openrouter.ai/api/v1 needs a key"),
    ],
)
def test_a_remote_gateway_needs_a_key_and_https(address, key, words):
    with pytest.raises(Refused, match=words):
        Address({"OPENROUTER_BASE_URL": address, "OPENROUTER_API_KEY": key}, Access()).check_key()


@pytest.mark.parametrize("address", ["http://localhost:1/v1", "http://[::1]:1/v1/", "https://gateway.invalid/v1"])
def test_where_a_key_may_go(address):
    checked = Address({"OPENROUTER_BASE_URL": address, "OPENROUTER_API_KEY": KEY}, Access())
    checked.check_key()
    assert str(checked.url) == address.rstrip("/") + "/chat/completions"


def test_openrouter_s_key_does_not_follow_another_address(project, gateway, monkeypatch):
    monkeypatch.setenv("OPENROUTER_API_KEY", KEY)
    with Gateway(right_answer) as other:
        project.run(*PAIR, "--base-url", other.url).ok()
    assert (len(other.requests), gateway.requests) == (6, [])
    assert not any("Authorization" in request.headers for request in other.requests)


def test_a_named_key_and_headers_are_sent_and_never_shown(project, gateway, monkeypatch):
    monkeypatch.setenv("MY_KEY", KEY)
    monkeypatch.setenv("MY_PASS", "made-up-pass")
    options = ("--base-url", gateway.url, "--api-key-env", "MY_KEY", "--header-env", "X-Pass:MY_PASS")
    options += ("--header", "X-Team: made-up-team")
    gateway.faults = {2: error(500, "For made-up-team."), 3: error(401, f"Bad: {KEY} made-up-pass made-up-team")}
    first = project.run(*PAIR, *options).refused("Bad: [redacted] [redacted] [redacted]", "same command with --resume")
    assert_no_key(project, first, project.run(*PAIR, *options, "--resume").ok())
    sent = {tuple(map(request.headers.get, ("Authorization", "X-Pass", "X-Team"))) for request in gateway.requests}
    assert sent == {(f"Bearer {KEY}", "made-up-pass", "made-up-team")}


def test_a_header_that_is_no_secret_leaves_answers_alone(project, gateway):
    gateway.script = lambda request: completion("billing-team")
    project.run(*PAIR, "--header", "X-Team: billing-team").ok()
    assert {row["output"] for row in rows(project)} == {"billing-team"}


def test_a_suggested_command_leaves_out_a_key_in_the_address(project, gateway):
    gateway.faults = {2: error(401)}
    assert_no_key(project, project.run(*PAIR, "--base-url", f"{gateway.url}?key=7f3a9c1e5b").refused("same command"))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--api-key-env", KEY), "no such variable is set"),
        (("--header-env", f"X-Pass:{KEY}"), "its variable is not set"),
        (("--header", "X-Team: made-up\nX-More: 1"), "a line break"),
    ],
)
def test_an_unusable_key_or_header_is_refused_unseen(project, gateway, options, cause):
    assert_no_key(project, project.run(*PAIR, *options).refused(cause))
    assert gateway.requests == []


@pytest.mark.parametrize(
    "access",
    [
        Access(key_variable="MY_KEY"),
        Access(header_variables=[("X-Pass", "MY_KEY")]),
        Access(headers=[("Api-Key", KEY)]),
    ],
)
def test_another_gateway_s_key_does_not_go_to_the_default_address(access):
    with pytest.raises(Refused, match="no address is given"):
        Address({"MY_KEY": KEY, "OPENROUTER_API_KEY": "other"}, access).check_key()
