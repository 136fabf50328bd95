"""Credentials and home directories. Each fake is put together here, so that no scanner finds one in this file."""

import json
import re
from random import Random
from string import ascii_letters, ascii_uppercase, digits

import pytest

from generator.evidence import limits
from generator.providers import secrets
from tests.support.projects import KIT, case, cli, configuration, row
from tests.trust.helpers import BUNDLE, GUIDE, RECEIPT, SIX_ROWS, add_run


def noise(length, alphabet=ascii_letters + digits, seed=0):
    return "".join(Random(seed).choices(alphabet, k=length))


def home(top, name="sam"):
    return "/".join(["", top, name, "work"])


KEY = "sk-" + "or-v1-" + noise(64, "0123456789abcdef")
FAKES = [
    KEY,
    *(prefix + noise(40) for prefix in ("sk-", "sk-proj-", "sk-ant-api03-", "sk_live_", "gsk_", "xai-", "AIza", "hf_")),
    *(prefix + noise(40) for prefix in ("ghp_", "github_pat_", "xoxb-1234-", "Bearer ")),
    "AKIA" + noise(16, ascii_uppercase),
    "-----BEGIN " + "OPENSSH PRIVATE KEY-----",
    "https://sam:" + noise(12) + "@gateway.example/v1",
]
ORDINARY = [
    "A risk-adjusted-return-on-capital figure and task-specific-evaluation-criteria.",
    "Use sk-learn-compatible-estimators, or the sk-SK-translation-catalogue-2024.",
    "Send Authorization: Bearer YOUR_ACCESS_TOKEN_GOES_HERE with sk-" + "x" * 40,
    "Bearer authentication/authorization is needed.",
    "Connect to postgres://user:password@db.example or amqp://app:${PASSWORD}@mq.example.",
    "See https://shop.example:8080/home/garden, mailto:help@shop.example and ssh://git@host.example.",
    "AKIA" + "IOSFODNN7EXAMPLE is the documented stand-in.",
    f"Save it in {home('home', 'user')} or C:\\Users\\Public.",
    "Connect to postgresql://postgres:postgres@localhost or mysql://root:hunter2@127.0.0.1.",
    json.dumps({"password": "reset requested", "api_key": "mentioned in the ticket"}),
]


def with_output(text):
    return [row(1, output=text), *SIX_ROWS[1:]]


@pytest.mark.parametrize("fake", FAKES, ids=range(len(FAKES)))
def test_each_kind_of_credential_is_found_and_never_shown(project, fake):
    for text in (fake, f"Key:\n{fake}", f"?key={fake}&x"):
        project.write(GUIDE, f"# Choosing\n{json.dumps(text)}")
        said = project.release().refused(f"{GUIDE}, line 2", "credential").text
        assert (said.count("error: "), fake[-10:] in said) == (1, False)


def test_random_keys_are_not_missed():
    for seed in range(2000):
        for key in ("sk-" + noise(48, seed=seed), "sk-proj-" + noise(80, ascii_letters + digits + "-_", seed)):
            assert any(secrets.find_keys(key.encode())), seed


@pytest.mark.parametrize("where", ["output", "manifest", "fixture", "guide", "note"])
def test_a_credential_is_not_released_from_anywhere(project, where):
    def if_in(place):
        return KEY if where == place else "Nothing."

    project.add_kit(cases=[case(1, rationale=if_in("fixture")), case(2), case(3)])
    project.write(GUIDE, f"# Choosing\n\n{if_in('guide')}\n")
    add_run(project, "run-1", with_output(if_in("output")), notes=if_in("manifest"))
    file = {"fixture": f"{KIT}/fixture.jsonl", "guide": GUIDE, "note": "--note"}.get(where, RECEIPT)
    result = project.run("release", "--all", "--yes", "--note", if_in("note")).refused(file, "credential")
    assert KEY[-20:] not in result.text
    assert not (project.root / "site/releases").exists()


@pytest.mark.parametrize("name", ["api_key", "X-Api-Key", "Authorization", "access_token", "aws_secret_access_key"])
def test_a_secret_setting_is_found_whatever_its_value_or_the_receipts_layout(project, name):
    parameters = {"attempts": [1], "headers": {name: noise(64, "0123456789abcdef")}}
    add_run(project, "run-1", configurations=[configuration("a", parameters=parameters), configuration("b")])
    project.write(RECEIPT, json.dumps(project.json(RECEIPT), sort_keys=True, separators=(",", ":")))
    project.release().refused(RECEIPT, "secret setting")


@pytest.mark.parametrize("folder", [home("home"), home("Users"), "/" + "root"])
@pytest.mark.parametrize("separator", ["/", "\\"])
def test_this_machines_home_directory_is_refused_unless_a_case_has_it(project, monkeypatch, folder, separator):
    monkeypatch.setenv("HOME", folder)
    path = f"{folder}/.cache".replace("/", separator)
    add_run(project, "run-1", with_output(json.dumps({"file": path})))
    project.release().refused(RECEIPT, "home directory")
    project.add_kit(cases=[case(1, input={"text": f"Look in {path}."}), case(2), case(3)])
    project.run("rescore", RECEIPT).refused("input")
    (project.root / RECEIPT).unlink()
    add_run(project, "run-1", with_output(json.dumps({"file": path})))
    project.release().ok()


@pytest.mark.parametrize("file", [GUIDE, f"{KIT}/README.md"])
def test_this_machines_home_directory_is_refused_in_prose(project, monkeypatch, file):
    monkeypatch.setenv("HOME", home("home"))
    project.write(file, f"# Title\n\nThe replies came from {home('home')}/results.csv.\n")
    project.release().refused(file, "line 3", "home directory")


def test_ordinary_text_raises_no_alarm(project):
    text = "\n\n".join(ORDINARY)
    project.add_kit(cases=[case(1), case(2), case(3), case(4, id="reset-password")])
    project.write(GUIDE, f"# Choosing\n\n```\n{text}\n```\n")
    settings = {"eos_token": "end-of-text", "max_tokens": 100, "api_key": "[redacted]", "api_key_env": "GATEWAY_KEY"}
    rows = [*with_output(text), row(4, case_id="reset-password")]
    add_run(project, "run-1", rows, configurations=[configuration("a", parameters=settings), configuration("b")])
    project.release().ok()


def test_a_stand_in_name_is_a_real_home_directory_outside_an_output(project):
    project.score([row(1, transport_status="error", error={"message": home("home", "user")})]).ok()
    project.release().refused(RECEIPT, "home directory")


HONEST = [
    f"cd {home('home', 'ubuntu')} && ls {home('home', 'samuel')} {home('root', 'app')}",
    f"GET {home('Users', '42')}, or C:\\Users\\alice",
    f'<root><a href="{home("home", "index.html")}">Home</a></root>',
    "postgresql://postgres:postgres@localhost and mongodb://admin:mySecurePassword123@cluster0.example",
]


@pytest.mark.parametrize("own", ["/" + "home/sam", "/"])
def test_honest_outputs_are_released_as_they_are(project, monkeypatch, own):
    monkeypatch.setenv("HOME", own)
    add_run(project, "run-1", with_output("\n".join(HONEST)))
    project.publish()
    assert json.loads(project.page(f"{KIT}/receipts/run-1/receipt.json"))["attempts"][0]["output"] == "\n".join(HONEST)


def test_a_password_in_a_manifests_address_is_refused_though_it_is_a_word(project):
    add_run(project, "run-1", notes="Through https://sam:" + "hunter2@gateway.example/v1")
    project.release().refused(RECEIPT, "manifest", "a password in a URL")


@pytest.mark.parametrize("in_parts", [False, True])
@pytest.mark.parametrize("key", ["output", "tool_calls", "refusal"])
def test_every_key_of_a_row_is_searched_and_no_edit_is_advised(project, monkeypatch, key, in_parts):
    if in_parts:
        monkeypatch.setattr(limits, "SINGLE_RECEIPT_BYTES", 100)
    value = [{"name": "run", "arguments": json.dumps({"script": f"ls\n{KEY}"})}] if key == "tool_calls" else KEY
    add_run(project, "run-1", [row(1, **{key: value}), *SIX_ROWS[1:]])
    said = project.release().refused("run-1.parts/" if in_parts else RECEIPT, "leave this run unreleased").text
    assert "take it out" not in said.lower()


def test_one_finding_is_allowed_by_its_fingerprint_and_the_release_records_that(project):
    add_run(project, "run-1", with_output(f"{FAKES[0]} {FAKES[1]} {FAKES[0]}"))
    first, second = re.findall("--allow ([0-9a-f]+)", project.release().refused().err)
    assert first not in project.release("--all", "--allow", first).refused(second).text
    both = ["--all", "--allow", first, "--allow", second]
    project.release(*both, "--allow", "0" * 16).refused("nothing in this release has the fingerprint")
    assert first in project.release(*both).ok().out
    allowed = project.json("site/releases/0001/release.json")["allowed"]
    assert allowed == {key: {"what": "an API key", "files": [RECEIPT]} for key in (first, second)}
    project.run("build").ok()
    cli("verify", project.site / BUNDLE).ok()
    add_run(project, "run-2", with_output(FAKES[0]))  # which is public by now
    project.release().ok()
    assert list(project.json("site/releases/0002/release.json")["allowed"]) == [first]


def test_prose_in_utf_16_is_searched_too(project):
    project.write(GUIDE, f"# Choosing\n\n{KEY}\n".encode("utf-16"))
    project.release().refused(f"{GUIDE}, line 3", "credential")
