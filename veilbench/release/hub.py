"""Talking to the Hugging Face Hub: which failures to retry, and how to report the rest."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from json import JSONDecodeError
from typing import TypeVar

from huggingface_hub import constants, get_session, get_token
from huggingface_hub.errors import (
    GatedRepoError,
    HfHubHTTPError,
    HFValidationError,
    OfflineModeIsEnabled,
    RepositoryNotFoundError,
    RevisionNotFoundError,
)
from huggingface_hub.utils import parse_ratelimit_headers  # type: ignore[attr-defined]
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt
from tenacity import wait_exponential as backoff

from veilbench.errors import VeilbenchError
from veilbench.hub_http import httpx

T = TypeVar("T")

ATTEMPTS = 5
FIRST_WAIT_SECONDS = 1
SILENCE_SECONDS = 120
TRANSIENT_STATUSES = (408, 429, 500, 502, 503, 504)
LOG_IN = "Run `hf auth login`, or set HF_TOKEN."

logger = logging.getLogger(__name__)


class LostRace(Exception):
    """The repository moved between a look and a write, so it needs another look."""


# Xet transfers raise the built-in errors. The client parses one answer before it checks the status,
# so a 503 page can surface as bad JSON.
_TRANSIENT_ERRORS = (httpx.TransportError, ConnectionError, TimeoutError, JSONDecodeError, LostRace)


def with_retries(repository: str, attempt: Callable[[], T]) -> T:
    """Run `attempt`, from its start again after a transient failure."""
    token = get_token()
    # The HTTP library would quote a malformed header, token and all.
    if token and not (token.isascii() and token.isprintable()):
        raise VeilbenchError(f"The Hugging Face token holds characters that no token has. {LOG_IN}")
    retrying = Retrying(
        retry=retry_if_exception(_is_transient),
        stop=stop_after_attempt(ATTEMPTS),
        wait=_seconds_to_wait,
        before_sleep=_announce_retry,
        reraise=True,
    )
    try:
        return retrying(_with_timeout()(attempt))
    except Exception as error:
        if (message := _explain(repository, error)) is None:
            raise
        raise VeilbenchError(message.replace(token, "***") if token else message) from None


@contextmanager
def _with_timeout() -> Iterator[None]:
    """The client's default is to wait for ever on a silent connection."""
    session = get_session()
    before, session.timeout = session.timeout, httpx.Timeout(SILENCE_SECONDS)
    try:
        yield
    finally:
        session.timeout = before


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    """The client wraps failed uploads and downloads in errors of other types."""
    while error is not None:
        yield error
        error = error.__cause__


def _is_transient(error: BaseException) -> bool:
    for cause in _causes(error):
        if isinstance(cause, VeilbenchError | OfflineModeIsEnabled):
            return False
        if isinstance(cause, HfHubHTTPError):
            return cause.response.status_code in TRANSIENT_STATUSES
        if isinstance(cause, _TRANSIENT_ERRORS):
            return True
    return False


def _seconds_to_wait(state: RetryCallState) -> float:
    """Twice as long each time, or as long as a 429 says that the limit lasts."""
    seconds = backoff(multiplier=FIRST_WAIT_SECONDS)(state)
    for cause in _causes(state.outcome.exception() if state.outcome else None):
        if (
            isinstance(cause, HfHubHTTPError)
            and cause.response.status_code == 429
            and (limit := parse_ratelimit_headers(cause.response.headers))
        ):
            return max(seconds, float(limit.reset_in_seconds))
    return seconds


def _announce_retry(state: RetryCallState) -> None:
    logger.warning("A request to the Hub failed; trying again in %.0f s.", state.upcoming_sleep)


def _explain(repository: str, error: Exception) -> str | None:
    if isinstance(error, VeilbenchError):
        return None
    if _is_transient(error):
        return (
            f"The Hub at {constants.ENDPOINT} failed {ATTEMPTS} times in a row "
            f"({_one_line(error)}). Check the connection, then run the same command again: "
            "it carries on from where it stopped."
        )
    for cause in _causes(error):
        if isinstance(cause, HFValidationError):
            return f"{repository!r} is not a valid name for a Hub repository. {_one_line(cause)}"
        if isinstance(cause, GatedRepoError):
            return f"{repository} is gated. Ask for access on its page. Then: {LOG_IN}"
        if isinstance(cause, RevisionNotFoundError):
            return f"{repository} has no such tag or revision. Tags look like v1.0.0."
        if isinstance(cause, RepositoryNotFoundError):
            return (
                f"The Hub has no dataset {repository} that you may see. If it is private: {LOG_IN}"
            )
        if isinstance(cause, HfHubHTTPError):
            return _explain_status(repository, cause)
    return None


def _explain_status(repository: str, error: HfHubHTTPError) -> str:
    status = error.response.status_code
    if status == 401:
        return f"The Hub rejected the token: it is wrong, expired or revoked. {LOG_IN}"
    if status == 403:
        return (
            f"The token has no right to do this to {repository} ({error.server_message}). Check "
            f"the organisation's name, and use a token with write access to it. {LOG_IN}"
        )
    return f"The Hub refused a request for {repository}: {status} {error.server_message}"


def _one_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__
