"""Tell an endpoint's errors apart: a refusal of one text, a failure, or the end of the run."""

import re

# These statuses would be the same for every request, so the first one ends the run.
_REMEDIES = {
    401: "Name the variable that holds this endpoint's key with --api-key-env.",
    402: "Check the account's credit.",
    403: "Check that the key may use this model.",
    404: "Check the model's name, and the URL, which usually ends in /v1.",
    405: "Check the URL, which usually ends in /v1.",
    429: "Check the account's quota, or lower --concurrency.",
}
_REFUSAL_CODES = ("content_filter", "content_policy_violation", "invalid_prompt")
_blames_the_text = re.compile(r"moderation|flagged|content.(?:policy|filter)", re.I).search
_says_retired = re.compile(r"deprecated|decommissioned|retired", re.I).search
OPENAI_RETIREMENTS = {"gpt-4o-mini": "14 January 2027", "gpt-4.1": "14 January 2027"}


def refuses_the_text(status: int, code: str | None, answer: str) -> bool:
    """Some servers answer 403 when their moderation flags an input, just as for a bad key."""
    return code in _REFUSAL_CODES or (status == 403 and _blames_the_text(answer) is not None)


def remedy_for(status: int, code: str | None, answer: str, model: str) -> str | None:
    """What to do about an error that every request would get, or None for any other."""
    date = OPENAI_RETIREMENTS.get(re.sub(r"^openai/|-\d{4}-\d\d-\d\d$", "", model))
    gone = status in (404, 410) or code == "model_decommissioned"
    if gone and (status == 410 or _says_retired(answer) or (date and code == "model_not_found")):
        when = f" (OpenAI's date for it is {date})" if date else ""
        return (
            f"{model} has been retired{when}. Replay its recorded replies with --offline and "
            "--replies FILE, or name another model with --llm; in a table that is a stand-in."
        )
    return _REMEDIES.get(status)
