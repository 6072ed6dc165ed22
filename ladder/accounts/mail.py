"""Sends mail through the server that CARDHALL_SMTP_URL names."""

import smtplib
import ssl
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from functools import partial
from typing import TypeAlias
from urllib.parse import unquote, urlsplit

from ladder.errors import UpstreamError
from ladder.settings import Settings

Send: TypeAlias = Callable[[str, str, str], bool]
"""Takes an address, a subject and a text. Gives False if the server refuses the address."""

_TIMEOUT_SECONDS = 15


def can_mail(settings: Settings) -> bool:
    return bool(settings.smtp_url)


@contextmanager
def connected(settings: Settings) -> Iterator[Send]:
    url, context = urlsplit(settings.smtp_url.get_secret_value()), ssl.create_default_context()
    is_tls = url.scheme == "smtps"
    connect = partial(smtplib.SMTP_SSL, context=context) if is_tls else smtplib.SMTP
    try:
        with connect(url.hostname or "", url.port or 0, timeout=_TIMEOUT_SECONDS) as server:
            server.ehlo()
            # With a password STARTTLS is a must, so that it is never sent in the clear.
            if not is_tls and (url.username or server.has_extn("starttls")):
                server.starttls(context=context)
            if url.username:
                server.login(unquote(url.username), unquote(url.password or ""))
            yield partial(_send, server, settings)
    except OSError as error:  # smtplib's and ssl's errors are among these.
        raise UpstreamError(f"the mail server {url.hostname} failed: {error}") from None


def _send(server: smtplib.SMTP, settings: Settings, address: str, subject: str, text: str) -> bool:
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = settings.mail_from, address, subject
    message["Date"] = formatdate()
    message["Message-ID"] = make_msgid(domain=urlsplit(settings.public_url).hostname)
    message.set_content(text)
    try:
        server.send_message(message)
    except (smtplib.SMTPRecipientsRefused, smtplib.SMTPNotSupportedError):
        return False
    return True
