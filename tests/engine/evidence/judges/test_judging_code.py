import pytest

from tests.engine.evidence.believers import checked, picking

CODE = '''MAX_TRIES = 10_000


def login(db, name, password):
    """Signs in. Returns a row."""
    query = "SELECT * FROM users WHERE name = '%s'" % name
    for _ in range(3):
        row = db.execute(query).fetchOne()
    return row
'''


def judged(claim, *words, **reply):
    return checked(picking(*words or ["query = "], **reply), claim, CODE, "auth.py")


def test_the_quote_is_the_line_that_was_picked():
    result = judged("login() builds its SQL query by formatting the user name into the string.")
    assert result["verdict"] == "confirmed"
    assert result["quote"] == CODE.splitlines()[5].strip()


@pytest.mark.parametrize(
    "claim",
    [
        "login() is open to injection by an attacker.",
        "The login function never escapes what its caller passes.",
        "login() in auth.py takes three arguments.",
        "`db.execute` is called up to three times, on line 8.",
        "MAX_TRIES is 10,000 (as in the JavaScript client).",
        "login()把用户名直接拼接进SQL语句。",
    ],
)
def test_a_fair_description_needs_few_of_the_code_s_words(claim):
    assert judged(claim)["verdict"] == "confirmed"


@pytest.mark.parametrize(
    "claim",
    [
        "logout() formats the user name into its query.",
        "login() passes the name to escape_sql.",
        "login() reads the row with fetchAll.",
        "login() raises a ValueError.",
        "login() calls `db.commit`.",
        "login() in views.py formats the name into its query.",
        "login() tries five times.",
        "login() builds its query on line 40.",
        "login() is described at https://example.invalid/a.",
        "The weather was fine.",
    ],
)
def test_an_invented_name_or_number_is_stopped(claim):
    assert judged(claim)["verdict"] == "unverified"


def test_code_contradicts_only_a_claim_about_itself():
    assert judged("login() binds its values.", verdict="contradicted")["verdict"] == "disputed"
    other = judged("signup() binds the name in its query.", verdict="contradicted")
    assert other["verdict"] == "unverified"
