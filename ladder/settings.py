"""The service's settings. Each is also a variable: `rest_width` is CARDHALL_REST_WIDTH.

`make docs` turns their defaults and docstrings into docs/reference/settings.md.
"""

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
    """One for each core"""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else 1


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="CARDHALL_", env_ignore_empty=True, allow_inf_nan=False
    )

    data: Path = Path("cardhall-data")
    """The data folder."""
    host: str = "127.0.0.1"
    """The address on which the site listens."""
    port: int = Field(8000, ge=0, le=65535)
    """0 picks a free one."""
    workers: int = Field(default_factory=_cores, ge=0, le=1024)
    """The workers that play matches."""
    web_processes: int = Field(2, ge=1, le=64)
    """The site's processes."""
    database_url: str = Field("", repr=False)
    """A [PostgreSQL database](../guides/service.md#database-and-broker), in place of SQLite."""
    broker_url: str = Field("", repr=False)
    """A [Redis server](../guides/service.md#database-and-broker) of your own."""
    secret_key: SecretStr = SecretStr("")
    """Signs the cookies. It is made at the first start; set it if the site has several hosts."""
    proxies: int = Field(0, ge=0, le=8)
    """How many [proxies](../guides/deploying.md) stand in front of the site."""
    prune_days: float | None = Field(None, gt=0, le=10**6)
    """The age at which [ladder records are dropped](../guides/operating.md#pruning), if ever."""
    lease_seconds: float = Field(12, ge=1)
    """How long a silent worker keeps its job."""
    attempts: int = Field(5, ge=1)
    """The failures in a row after which a job is set aside."""
    paused_jobs: int = Field(4, ge=1, le=50)
    """The [paused jobs](../guides/service.md#fair-shares) that a worker keeps, bots and all."""

    registration: Literal["open", "invite", "closed"] = "open"
    """[Who may sign up](../guides/accounts.md#registration): `open`, `invite` or `closed`."""
    invite_code: SecretStr = SecretStr("")
    """What a sign-up must give when registration is `invite`."""
    public_url: str = Field("", pattern=r"^(https?://[^/\s?#]+/?)?$")
    """The site's address, such as `https://cards.example`, for links in mail and sign-on."""
    smtp_url: SecretStr = SecretStr("")
    """The mail server: `smtp://USER:PASSWORD@HOST:587`, or `smtps://`."""
    mail_from: str = ""
    """The sender's address."""
    oidc_issuer: str = Field("", pattern=r"^(https?://\S+)?$")
    """The provider of [single sign-on](../guides/accounts.md#single-sign-on)."""
    oidc_client_id: str = ""
    """As registered with that provider."""
    oidc_client_secret: SecretStr = SecretStr("")
    """As registered with that provider."""

    sign_ups_per_hour: int = Field(1000, ge=1)
    """For each address."""
    sign_ins_per_hour: int = Field(3000, ge=1)
    """For each address. New tokens count too."""
    wrong_passwords_per_hour: int = Field(30, ge=1)
    """For each name and address together. The right password clears the count."""
    uploads_per_hour: int = Field(600, ge=1)
    """For each user. Contest entries count too."""
    challenges_per_hour: int = Field(1000, ge=1)
    """For each user. Reruns count too."""
    duels_per_hour: int = Field(300, ge=1)
    """For each user."""
    stored_bytes_per_month: int = Field(512 * MIB, ge=1)
    """For each user. Uploads count, and records do not."""

    active_bots: int = Field(3, ge=1)
    """For one owner in one game."""
    rest_width: float = Field(50, gt=0)
    """A version [rests](ratings.md#matchmaking) once its interval is this narrow, in Elo."""
    rest_deals: int = Field(4000, ge=1)
    """It also rests once it has played this many deals."""
    challenge_deals: int = Field(10_000, ge=1, le=MAX_DEALS)
    """The most deals in a challenge."""
    duel_deals: int = Field(20_000, ge=1, le=MAX_DEALS)
    """The highest cap of a duel."""
    running_duels: int = Field(2, ge=1)
    """For one user."""

    open_tables: int = Field(10, ge=1)
    """The tables that one person may have in play."""
    table_absence_seconds: float = Field(120, ge=0)
    """How long a person may keep the game waiting before their seat can be given away."""
    table_idle_days: float = Field(7, gt=0)
    """An unfinished table is deleted after this long with no change."""
    table_kept_days: float = Field(90, gt=0)
    """The same for a finished table. Download its record to keep it."""
    table_memory_bytes: int = Field(2048 * MIB, ge=0)
    """On each machine, for the bots that stay loaded between turns."""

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
