"""Each way a turn can fail, as a message that names the cause and the cure."""

from typing import Any

from odoo.exceptions import AccessError, UserError

from ...core.flow import TurnError
from ...core.llm.errors import Fault, ModelError

_CODES = {Fault.DEADLINE: "deadline", Fault.STALLED: "deadline", Fault.INVALID: "invalid_answer"}


class ConnectionLostError(Exception):
    """The database connection ended before a step was committed."""


def explain_failure(env: Any, error: Exception, model: str) -> TurnError:
    if isinstance(error, TurnError):
        return error
    if isinstance(error, ModelError):
        return TurnError(_CODES.get(error.fault, "provider"), _of_model(env, error, model), error.retry_after)
    if isinstance(error, ConnectionLostError):
        return TurnError("internal", env._("The connection to the database keeps being cut. Try again."))
    if isinstance(error, UserError):
        return TurnError("forbidden" if isinstance(error, AccessError) else "invalid_input", str(error))
    return TurnError("internal", env._("SAM hit an internal error. Try again; the server log has the details."))


def _of_model(env: Any, error: ModelError, model: str) -> str:
    detail = error.detail
    return {
        Fault.KEY: env._("The provider refused the API key. An administrator can correct it in Settings > SAM."),
        Fault.NO_KEY: env._(
            "The provider wants an API key, and SAM has none for this endpoint: a key goes only to the host that it "
            "was given for. Enter this endpoint's API key in Settings > SAM, or ask an administrator to."
        ),
        Fault.FORBIDDEN: env._(
            "The provider denied access (%(cause)s). An administrator can check in the provider's account whether "
            "the model %(model)s may be used, and from where.",
            cause=detail,
            model=model,
        ),
        Fault.CREDIT: env._("The provider account has no credit or quota left. An administrator must top it up."),
        Fault.NOT_FOUND: env._(
            "The provider does not know the model %s, or the endpoint is wrong. "
            "An administrator can check both in Settings > SAM.",
            model,
        ),
        Fault.RATE: env._(
            "The provider's rate limit was reached. Try again in %s seconds.", max(1, round(error.retry_after or 30))
        ),
        Fault.SERVER: env._("The provider's server has a problem (%s). Try again in a moment.", detail),
        Fault.UNREACHABLE: env._(
            "SAM cannot reach the model's server. Try again, or have an administrator check the endpoint in "
            "Settings > SAM."
        ),
        Fault.BROKEN: env._("The connection to the model broke before the answer was complete. Try again."),
        Fault.STALLED: env._("The model sent nothing for %s seconds. Try again.", detail),
        Fault.DEADLINE: env._(
            "The answer took longer than the limit of %s seconds. Ask for less at once, or try again.", detail
        ),
        Fault.OVERFLOW: env._(
            "This is more than the model's context window holds. Shorten the message or ask for fewer records; "
            "an administrator can also switch on Small Model in Settings > SAM."
        ),
        Fault.PROMPT_CUT: env._(
            "The model's server read only %s tokens of the prompt, so its answer was not used. An administrator can "
            "enlarge its context window (OLLAMA_CONTEXT_LENGTH for Ollama), or switch on Small Model in "
            "Settings > SAM.",
            detail,
        ),
        Fault.MALFORMED: env._("The model kept writing replies that its provider could not read. Try again."),
        Fault.REJECTED: env._(
            "The provider rejected the request (%s). An administrator can check the model in Settings > SAM.", detail
        ),
        Fault.NO_IMAGES: env._(
            "The model %s cannot read images or PDF files. Send the content as text, or have an administrator "
            "choose a model with vision in Settings > SAM.",
            model,
        ),
        Fault.REFUSED: env._("The model refused to answer. Try asking in another way. %s", detail).strip(),
        Fault.EMPTY: env._("The model gave an empty answer. Try again, or ask in another way."),
        Fault.CUT_OFF: env._("The answer was cut off at the model's length limit. Ask for less at once."),
        Fault.INVALID: env._(
            "The model's answer could not be used, even after one correction (%s). Nothing was changed. Try again.",
            detail,
        ),
        Fault.LOOPING: env._("The model kept using tools without answering. Try a narrower question."),
    }[error.fault]
