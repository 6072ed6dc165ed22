"""Settings from the environment."""

import re

import pytest

from ladder.settings import load_settings
from referee.errors import InputError
from tests.commands import cardhall


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("CARDHALL_PORT", "eighty", "CARDHALL_PORT is 'eighty'"),
        ("CARDHALL_REST_WIDTH", "nan", "CARDHALL_REST_WIDTH is 'nan'"),
        ("CARDHALL_GAME_SECONDS", "-1", "CARDHALL_GAME_SECONDS must be a number above 0"),
    ],
)
def test_a_wrong_setting_is_named(monkeypatch, name, value, cause):
    monkeypatch.setenv(name, value)
    with pytest.raises(InputError, match=cause):
        load_settings()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("REGISTRATION", "invite", "CARDHALL_INVITE_CODE must be set"),
        ("REGISTRATON", "closed", "did you mean CARDHALL_REGISTRATION"),
        ("BROKER_URL", "redis://:hush@127.0.0.1:port/0", "CARDHALL_BROKER_URL must be"),
        ("DATABASE_URL", "postgresql://u@/db?host=/dev/null&password=hush", "cannot use the data"),
    ],
)
def test_a_wrong_setting_stops_the_start_with_one_line(tmp_path, name, value, cause):
    settings = {"CARDHALL_SECRET_KEY": "hush", f"CARDHALL_{name}": value}
    told = cardhall("api", "--data", tmp_path, "--port", 0, expect=2, **settings).stderr
    assert re.fullmatch(f"Error: .*{cause}.*\n", told)
    assert "hush" not in told
