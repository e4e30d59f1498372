import { browser } from "@web/core/browser/browser";
import { _t } from "@web/core/l10n/translation";

// Longer than a lease, so that a turn whose worker was killed can be taken over.
const PATIENCE_MS = 60_000;
const MAX_CONNECTION_FAILURES = 6;
const MAX_DELAY_MS = 5_000;

/**
 * Posts a message and reports its events, until `done` or an `error` that waiting will not mend.
 * Repeating the request is safe: the server answers each `key` once.
 */
export async function streamTurn(body, { signal, onEvent, onWait }) {
    let firstFailure;
    for (let failures = 0, attempt = 0; ; attempt++) {
        const last = await post(body, signal, onEvent);
        if (!["busy", "connection"].includes(last.code)) {
            return last;
        }
        firstFailure ??= Date.now();
        failures += last.code === "connection";
        if (failures >= MAX_CONNECTION_FAILURES || Date.now() - firstFailure > PATIENCE_MS) {
            return last;
        }
        onWait(last.code === "busy" ? last.message : _t("Reconnecting…"));
        await sleep(Math.min(500 * 2 ** attempt, MAX_DELAY_MS) * (0.5 + Math.random()), signal);
    }
}

async function post(body, signal, onEvent) {
    try {
        const response = await browser.fetch("/sam/chat", {
            method: "POST",
            headers: { "Content-Type": "application/json" },
            body: JSON.stringify(body),
            signal,
        });
        if (response.status < 500 && !response.headers.get("Content-Type")?.startsWith("text/event-stream")) {
            return refusal(response.status);
        }
        for await (const event of response.ok ? readEvents(response) : []) {
            if (["done", "error"].includes(event.type)) {
                return event;
            }
            onEvent(event);
        }
    } catch (error) {
        // fetch reports every network failure as a TypeError.
        if (!(error instanceof TypeError)) {
            throw error;
        }
    }
    return { type: "error", code: "connection", message: _t("The connection to Odoo was lost. Try again.") };
}

function refusal(status) {
    const message =
        status === 413
            ? _t("The message or the selection is too large.")
            : _t("Odoo refused the request. Your session may have expired: reload the page.");
    return { type: "error", code: "refused", message };
}

async function* readEvents(response) {
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
        const lines = (rest + chunk.value).split("\n");
        rest = lines.pop();
        yield* lines.filter((line) => line.startsWith("data: ")).map((line) => JSON.parse(line.slice(6)));
    }
}

function sleep(milliseconds, signal) {
    return new Promise((resolve, reject) => {
        signal.throwIfAborted();
        browser.setTimeout(resolve, milliseconds);
        signal.addEventListener("abort", () => reject(signal.reason), { once: true });
    });
}
