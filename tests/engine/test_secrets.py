import base64
import json

import pytest

from engine.sources.passages import cut_passages
from engine.sources.readers import read_document
from engine.text.secrets import MASK, masked
from tests.made_up_keys import KEY_LINES, TOKEN, leaked, noise, private_key
from tests.samples import ON_DISK, pdf, word


@pytest.mark.parametrize(
    "token",
    [
        TOKEN,
        TOKEN.replace("_", "\\_"),
        "github_pat_" + noise(22) + "_" + noise(59),
        "sk-" + noise(32),
        "sk-live-7" + noise(21),
        "sk-proj-" + "-".join([noise(9)] * 9),
        "sk-or-v1-" + "0f" * 32,
        f"dt_{noise(20)}-_{noise(21)}",
        "sk-ant-api03-" + noise(95),
        "sk_live_" + noise(24),
        "AKIA" + "Q7" * 8,
        "AIza" + noise(35),
        "xoxb-1234567890-1234567890-" + noise(24),
        "glpat-" + noise(20),
        "hf_" + noise(34),
        "BSA" + noise(28),
        "ATATT3" + noise(186),
        base64.b64encode(private_key().encode()).decode(),
        f"eyJ{noise(20)}.eyJ{noise(40)}.{noise(43)}",
    ],
    ids=lambda token: token[:7],
)
@pytest.mark.parametrize("around", ["Use {} here.", 'key="{}"', "密钥是{}。", "a\\n{}\\n"])
def test_a_token_is_masked_and_its_surroundings_stay(token, around):
    assert masked(around.format(token)) == around.format(MASK * len(token))


@pytest.mark.parametrize(
    "around",
    [
        "postgres://app:{}@db/app",
        "smtp://me@corp.example:{}@mail.example",
        "aws_secret_access_key = {}",
        "Authorization: Bearer {}",
        "Authorization: Basic {}",
        '"kty": "EC", "d": "{}"',
        "https://a.blob.core.windows.net/c?sp=r&sig={}",
        "https://discord.com/api/webhooks/123456789012345678/{}",
    ],
)
def test_a_secret_is_known_by_its_place(around):
    assert masked(around.format(noise(64))) == around.format(MASK * 64)


def test_a_password_in_an_address_may_hold_unescaped_signs():
    assert masked("postgres://app:a#b@c9@db/app") == f"postgres://app:{MASK * 6}@db/app"


@pytest.mark.parametrize(
    "written",
    [
        private_key(),
        private_key("OPENSSH PRIVATE KEY").replace("\n", "\r\n"),
        private_key("PGP PRIVATE KEY BLOCK").replace("\n", "\n> "),
        private_key().replace("\n", '\\n" +\n    "'),
        json.dumps({"private_key": private_key("PRIVATE KEY")}),
        private_key().partition("-----END")[0],
        private_key().partition("-----END")[0].replace("\n", "\nProc-Type: 4,ENCRYPTED\n\n", 1),
        "Private-Lines: 26\n" + "\n".join(KEY_LINES) + "\nPrivate-MAC: 00",
    ],
    ids=["pem", "crlf", "quoted", "code", "json", "cut-short", "with-headers", "putty"],
)
def test_a_private_key_is_masked_however_it_is_written(written):
    text = f"{written}\n\n{ON_DISK}"
    assert leaked(masked(text)) == []
    assert masked(text).index(ON_DISK) == text.index(ON_DISK)


@pytest.mark.parametrize(
    "text",
    [
        "It starts with -----BEGIN PRIVATE KEY----- and ends with -----END PRIVATE KEY-----.",
        "The risk-based-authentication-and-authorization guide uses sk-folding-cube-animation.",
        "Set npm_config_registry_timeout_in_milliseconds and run task_test_internationalization.",
        "Commit 9ca8dad0f3b1a3f95fcb765b0b9e2bba2dbdc212 is at https://example.com:8000/a@b.",
        "Send Bearer YOUR_ACCESS_TOKEN_GOES_HERE to postgres://app:${PASSWORD}@db.",
        "postgres://name:PASSWORD@db.example/name",
        "https://news.example/sk-telecom-internationalisation-plan",
        "https://news.example/2024/sk-hynix-q3-earnings-a1b2c3d4e5f6a7b8c9d0",
        "https://papers.example/glrt-based-detection-of-weak-signals",
        "http://lantern.corp:8080，每秒处理5000条消息，保留30天，问题请联系admin@corp.com",
        "http://lantern.corp:8080,bob@corp.com or http://lantern.corp:8080?to=bob@corp.com",
        "ASIAPACIFICSALES2024 and ASIAPACIFICSALESTEAM",
        "dt_seconds_between_the_first_and_the_last_sample",
    ],
)
def test_text_that_only_speaks_of_keys_stays(text):
    assert masked(text) == text


def test_a_password_may_be_or_begin_with_digits():
    assert masked("ftp://a:1234@b ftp://a:12x!@b") == "ftp://a:••••@b ftp://a:••••@b"


def test_a_word_is_no_piece_of_a_secret():
    known = [f"internationalisation-{noise(20)}"]
    assert masked(f"internationalisation {noise(18)}", known) == f"internationalisation {MASK * 18}"


TEXT = f"The token is {TOKEN} today.\n\n{private_key()}\n\n{ON_DISK}"
FILES = {
    "a.md": f"# {'Long ' * 34}{TOKEN}\n\n{TOKEN} {'is ' * 58}for:\n\n- {TEXT}".encode(),
    "a.txt": TEXT.encode("utf-16"),
    "a.yml": TEXT.encode(),
    "a.csv": f"name,token\nci,{TOKEN}\nnote,{ON_DISK}".encode(),
    "a.html": f"<title>{TOKEN}</title><p>{TEXT.replace(chr(10), '</p><p>')}</p>".encode(),
    "a.docx": word(TEXT),
    "a.pdf": pdf(TEXT.split("\n")[:15], TEXT.split("\n")[15:]),
}


@pytest.mark.parametrize("name", FILES)
def test_no_reader_passes_a_secret_on_and_offsets_stay_true(name):
    document = read_document(name, FILES[name])
    passages = cut_passages(document, 0)
    assert leaked(repr([document, passages])) == []
    assert TOKEN[8:24] not in repr(passages)
    assert any(ON_DISK in one.text for one in passages)
    assert all(document.text[one.start :].startswith(one.text) for one in passages)
