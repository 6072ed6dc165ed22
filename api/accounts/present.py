"""Tokens as their owner sees them."""

from datetime import UTC, datetime

from api.accounts.schemas import TokenOut
from ladder.accounts.models import Token


def present_token(token: Token) -> TokenOut:
    made = datetime.fromtimestamp(token.created_at, UTC)
    return TokenOut(id=token.id, label=token.label, created_at=made)
