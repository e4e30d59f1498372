"""OAuth's codes and tokens. They share a prefix, which tells them from API keys and finds them in a log message."""

import logging
import re
import secrets
from hashlib import sha256

PREFIX = "samoauth"
_SECRET = re.compile(rf"{PREFIX}[0-9a-f]+")


def new_secret(_request: object = None) -> str:
    return PREFIX + secrets.token_hex(32)


def digest(secret: str) -> str:
    """A quick hash is enough for 256 random bits."""
    return sha256(secret.encode()).hexdigest()


def redact(record: logging.LogRecord) -> bool:
    """A filter for loggers."""
    message = record.getMessage()
    if PREFIX in message:
        record.msg, record.args = _SECRET.sub("[redacted]", message), ()
    return True
