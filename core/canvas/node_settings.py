"""What every node has beside its parameters: retries, errors, running once and notes."""

from ..flow import Json

# The key of an operation: n8n's key, and the value for which n8n stores none.
SETTINGS: dict[str, tuple[str, object]] = {
    "disabled": ("disabled", False),
    "on_error": ("onError", "stopWorkflow"),
    "retry_on_fail": ("retryOnFail", False),
    "max_tries": ("maxTries", 3),
    "wait_between_tries": ("waitBetweenTries", 1000),
    "execute_once": ("executeOnce", False),
    "always_output_data": ("alwaysOutputData", False),
    "notes": ("notes", ""),
}


def settings_of(node: Json) -> Json:
    found = {name: default if node.get(key) is None else node[key] for name, (key, default) in SETTINGS.items()}
    if node.get("continueOnFail") and not node.get("onError"):
        found["on_error"] = "continueRegularOutput"
    return found


def unusual_settings(node: Json) -> Json:
    found = settings_of(node)
    shown = {"max_tries", "wait_between_tries"} if found["retry_on_fail"] else set()
    return {name: value for name, value in found.items() if name in shown or value != SETTINGS[name][1]}


def apply_settings(node: Json, asked: Json) -> None:
    if "max_tries" in asked or "wait_between_tries" in asked:
        asked.setdefault("retry_on_fail", True)
    if "on_error" in asked:
        node.pop("continueOnFail", None)  # the older key, which n8n still obeys
    for name, value in asked.items():
        key, default = SETTINGS[name]
        if value == default and name != "max_tries":
            node.pop(key, None)
        else:
            node[key] = value
