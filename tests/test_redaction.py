import pytest
from hypothesis import given
from hypothesis import strategies as st

from gputriage.redaction import clean

SECRET = "Zq8" + "x7Kp" * 9


@pytest.mark.parametrize(
    "form",
    [
        "password={}", "DB_PWD={}", "MYSQL_PASS={}", "WANDB_KEY={}", "SECRET_KEY_BASE={}", "HF_TOKEN: {}", '{{"client_secret": "{}"}}', "'api_key': '{}'",
        "AWS_SECRET_ACCESS_KEY={}", "--hf-token {} --epochs 3", "Authorization: Bearer {}",
        "https://user:{}@host/repo.git", "https://{}@github.com/a/b", "wandb login {}",
        "https://b.oss.aliyuncs.com/k?Expires=1&Signature={}", "https://s3/k?X-Amz-Signature={}",
        "https://a.blob.core.windows.net/k?sv=1&sig={}", "using hf_{}", "ghp_{}", "sk-{}",
        "eyJhbGciOi.{}.abc", "-----BEGIN RSA PRIVATE KEY-----\n{}\n-----END RSA PRIVATE KEY-----",
        "pass\x1b[0mword={}", "docker login -u me -p {} registry", '{{\\"token\\":\\"{}\\"}}',
    ],
)  # fmt: skip
def test_secrets_are_masked(form):
    assert SECRET[3:12] not in clean(form.format(SECRET))


@pytest.mark.parametrize(
    "text",
    [
        "pad_token=<pad> max_tokens=512 token=None",
        "KeyError: 'HF_TOKEN'",
        'secret "runai" not found',
        "invalid token: expired",
        "sort_key=length metric_key: loss",
        "team/job/sk-learn-sweep-number-twelve",
        "pull access denied: authorization failed",
        "https://example.com/a@b",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert clean(text) == text


def test_a_secret_across_the_cut_is_masked_first():
    assert "hf_" not in clean("x" * 90 + " hf_" + SECRET, limit=100)


@given(st.text(st.characters()), st.integers(1, 50))
def test_the_result_is_one_printable_line_within_the_limit(text, limit):
    cleaned = clean(text, limit)
    assert len(cleaned.encode().decode()) <= limit
    assert not any(ord(c) < 32 or 127 <= ord(c) < 160 for c in cleaned)
