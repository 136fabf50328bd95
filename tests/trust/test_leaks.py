"""Credentials and home directories. Each fake is put together here, so that no scanner finds one in this file."""

import json
from random import Random
from string import ascii_letters, ascii_uppercase, digits

import pytest

from generator.project import leaks
from tests.support.projects import KIT, case, configuration, row
from tests.trust.helpers import GUIDE, RECEIPT, SIX_ROWS, add_run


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
    json.dumps({"password": "reset requested", "api_key": "mentioned in the ticket"}),
]


def with_output(text):
    return [row(1, output=text), *SIX_ROWS[1:]]


@pytest.mark.parametrize("fake", FAKES, ids=range(len(FAKES)))
def test_each_kind_of_credential_is_found_and_never_shown(fake):
    for text in (fake, f"Key:\n{fake}", f"?key={fake}&x"):
        (problem,) = leaks.credentials("file", b"\n" + json.dumps(text).encode())
        assert problem.place == "line 2"
        assert fake[-10:] not in str(problem)


def test_random_keys_are_not_missed():
    for seed in range(2000):
        for key in ("sk-" + noise(48, seed=seed), "sk-proj-" + noise(80, ascii_letters + digits + "-_", seed)):
            assert any(leaks.credentials("file", key.encode())), seed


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


@pytest.mark.parametrize("path", [home("home"), home("Users"), home("root", ".cache"), "C:\\Users\\sam\\work"])
def test_a_home_directory_is_refused_unless_a_case_has_it(project, path):
    add_run(project, "run-1", with_output(json.dumps({"file": path})))
    project.release().refused(RECEIPT, "home directory")
    project.add_kit(cases=[case(1, input={"text": f"Look in {path}."}), case(2), case(3)])
    project.run("rescore", RECEIPT).refused("input")
    (project.root / RECEIPT).unlink()
    add_run(project, "run-1", with_output(json.dumps({"file": path})))
    project.release().ok()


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
