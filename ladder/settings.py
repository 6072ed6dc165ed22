"""The service's settings. Each is also a variable: `rest_width` is CARDHALL_REST_WIDTH."""

import os
import re
import secrets
import tempfile
from contextlib import suppress
from dataclasses import fields
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from referee.bots.limits import MIB, Limits
from referee.errors import InputError
from referee.match import MAX_DEALS


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else 1


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="CARDHALL_", env_ignore_empty=True, allow_inf_nan=False
    )

    data: Path = Path("cardhall-data")
    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
    workers: int = Field(default_factory=_cores, ge=0, le=1024)
    web_processes: int = Field(2, ge=1, le=64)
    database_url: str = Field("", repr=False)
    broker_url: str = Field("", repr=False)
    secret_key: SecretStr = SecretStr("")
    proxies: int = Field(0, ge=0, le=8)
    registration: Literal["open", "invite", "closed"] = "open"
    invite_code: SecretStr = SecretStr("")
    public_url: str = Field("", pattern=r"^(https?://[^/\s?#]+/?)?$")
    smtp_url: SecretStr = SecretStr("")
    mail_from: str = ""
    oidc_issuer: str = Field("", pattern=r"^(https?://\S+)?$")
    oidc_client_id: str = ""
    oidc_client_secret: SecretStr = SecretStr("")
    prune_days: float | None = Field(None, gt=0, le=10**6)

    sign_ups_per_hour: int = Field(1000, ge=1)
    sign_ins_per_hour: int = Field(3000, ge=1)
    wrong_passwords_per_hour: int = Field(30, ge=1)
    uploads_per_hour: int = Field(600, ge=1)
    challenges_per_hour: int = Field(1000, ge=1)
    duels_per_hour: int = Field(300, ge=1)
    stored_bytes_per_month: int = Field(512 * MIB, ge=1)

    active_bots: int = Field(3, ge=1)
    challenge_deals: int = Field(10_000, ge=1, le=MAX_DEALS)
    duel_deals: int = Field(20_000, ge=1, le=MAX_DEALS)
    running_duels: int = Field(2, ge=1)
    open_tables: int = Field(10, ge=1)
    table_absence_seconds: float = Field(120, ge=0)
    table_idle_days: float = Field(7, gt=0)
    table_kept_days: float = Field(90, gt=0)
    table_memory_bytes: int = Field(2048 * MIB, ge=0)
    rest_width: float = Field(50, gt=0)
    rest_deals: int = Field(4000, ge=1)
    lease_seconds: float = Field(12, ge=1)
    attempts: int = Field(5, ge=1)
    paused_jobs: int = Field(4, ge=1, le=50)

    @cached_property
    def limits(self) -> Limits:
        return Limits.from_environment()

    def data_folder(self) -> Path:
        """Creates the folder on first use.

        Only its owner may read it, as it holds everyone's source.
        """
        folder = self.data.absolute()
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot make the data folder {folder}: {error.strerror}") from None
        if not os.access(folder, os.W_OK):
            raise InputError(f"cannot write to the data folder {folder}")
        return folder

    def cookie_key(self) -> str:
        """The key that was set, or else one made at first start and kept in the data folder."""
        if given := self.secret_key.get_secret_value():
            return given
        path = self.data_folder() / "secret-key"
        if not path.exists():
            with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
                print(secrets.token_hex(32), file=draft, flush=True)
                os.fsync(draft.fileno())
                with suppress(FileExistsError):
                    os.link(draft.name, path)
        return path.read_text().strip()


def load_settings(**given: Any) -> Settings:
    """Values given as None fall back to the environment. Raises InputError."""
    try:
        settings = Settings(**{name: value for name, value in given.items() if value is not None})
    except ValidationError as error:
        problem = error.errors()[0]
        name = str(problem["loc"][0])
        source = f"--{name}" if given.get(name) is not None else f"CARDHALL_{name.upper()}"
        raise InputError(f"{source} is {problem['input']!r}: {problem['msg'].lower()}") from None
    settings.limits  # noqa: B018 (a wrong limit should stop the start, not the first upload)
    if settings.registration == "invite" and not settings.invite_code.get_secret_value():
        raise InputError("CARDHALL_REGISTRATION is 'invite', so CARDHALL_INVITE_CODE must be set")
    _refuse_misspellings()
    _check_mail_and_sign_on(settings)
    return settings


def _check_mail_and_sign_on(settings: Settings) -> None:
    smtp = settings.smtp_url.get_secret_value()
    if smtp and not re.fullmatch(r"smtps?://(\S+@)?([\w.-]+|\[[\w:]+\])(:\d{1,5})?/?", smtp):
        raise InputError("CARDHALL_SMTP_URL must be smtp://USER:PASSWORD@HOST:PORT, or smtps://")
    # A mailed link must not take its host from a request, which anyone can forge.
    needs = {"smtp_url": ["mail_from", "public_url"], "oidc_issuer": ["oidc_client_id"]}
    for given, names in needs.items():
        for name in names:
            if getattr(settings, given) and not getattr(settings, name):
                raise InputError(f"CARDHALL_{given.upper()} needs CARDHALL_{name.upper()} too")


def _refuse_misspellings() -> None:
    """Refuses a variable that is close to a setting's name.

    Others may belong to another program.
    """
    known = [*Settings.model_fields, *(field.name for field in fields(Limits))]
    for variable in os.environ:
        name = variable.removeprefix("CARDHALL_").lower()
        if not variable.startswith("CARDHALL_") or name in known:
            continue
        if close := get_close_matches(name, known, n=1, cutoff=0.8):
            raise InputError(f"{variable} is no setting; did you mean CARDHALL_{close[0].upper()}?")
