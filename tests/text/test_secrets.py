import pytest
from hypothesis import given
from hypothesis import strategies as st

from garden_tui.text.secrets import MASK, holds_secrets, mask

# Put together here, so that no scanner takes this file for a leak.
RANDOM = "q7Xk2Lm9" + "Pz4Rt8Vb" + "1Nc6Hs3J" + "w5Yd0FgA"
PRIVATE = "PRIVATE KEY-----"


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("key {}.", "sk-ant-api03-" + "abcdefgh" * 3),
        ("({})", "ghp_" + "a" * 36),
        ("id {}", "AKIA" + "ABCDEFGH" * 2),
        ("{}", "xoxb-" + "1234567890-abcdefghij"),
        ("jwt {}", "eyJ" + "hbGciOiJIUzI1.eyJzdWIiOiIx.c2ln"),
        ("before\n{}\nafter", f"-----BEGIN RSA {PRIVATE}\n+abc\n-----END RSA {PRIVATE}"),
        ("cut short: {}", f"-----BEGIN {PRIVATE}\nabc"),
        ("postgres://app:{}@db/shop", "p@ss"),
        ("curl -H 'Authorization: Bearer {}' x", "abcdef"),
        ("curl -u admin:{} x", "hunter"),
        ("mysql -uroot -p{} shop", "hunter"),
        ("PGPASSWORD={} psql", "hunter"),
        ("export STRIPE_KEY={}", "'two words'"),
        ("AWS_SECRET_ACCESS_KEY={}", "abc/def"),
        ("deploy --api-key {} --now", "abcdef"),
        ("x.com/?token={}", "abcdef"),
        ('{{"password": {}}}', '"hunter"'),
        ("API_KEY = {}", '"abcdef"'),
        ("  password: {}\n  user: app", "hunter"),
        ("  password: {}\r\n  user: app", "hunter"),
        ("the password is {} ok", "hunter2"),
        ("use {} for staging", RANDOM),
    ],
)
def test_a_secret_is_masked_and_the_rest_stays(text, secret):
    assert mask(text.format(secret)) == text.format(MASK)


@pytest.mark.parametrize(
    "text",
    [
        "commit 5af086f0c1d2e3a4b5c6d7e8f9a0b1c2d3e4f5a6",
        "62084742-e9a5-4868-b997-be5bcacf0f87",
        "src/components/UserProfile/UserProfileHeaderV2Container",
        "TestHTTP2ServerRejectsInvalidContentLength",
        "token = next(tokens)",
        "password: str",
        "if token == other: max_tokens = 100000",
        "API_KEY=$API_KEY and token: ${{ secrets.TOKEN }}",
        "the token is expired",
        "task-runner-for-everything-else",
        "docker run -u 1000:1000 -p 80:80 http://localhost:8080/a@b",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert mask(text) == text


PIECES = ["token", "password", "=", ":", " ", "\n", '"', "a1b2c3", "--", "://", "@", "-u ", RANDOM]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_masking_twice_is_masking_once(text):
    assert mask(mask(text)) == mask(text)


def test_files_that_are_for_secrets():
    assert all(map(holds_secrets, [".env", "api/.env.local", "tls/a.pem", "config/secrets.yml"]))
    assert not any(map(holds_secrets, ["src/secrets.py", "environment.rb", "keys.ts"]))


@pytest.mark.parametrize("text", ["Set SORT_KEY=name", "Pass `max_token=4096`"])
def test_a_key_or_token_that_is_no_credential_is_left_alone(text):
    assert mask(text) == text
