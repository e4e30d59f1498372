import { browser } from "@web/core/browser/browser";
import { _t } from "@web/core/l10n/translation";

// Longer than a lease, so that a turn whose worker was killed can be taken over, and than a crowd takes to pass.
const PATIENCE_MS = 180_000;
const MAX_CONNECTION_FAILURES = 6; // in a row
const MAX_DELAY_MS = 5_000;
// Odoo's documented proxy set-up sends this to the gevent port. Some proxies let only websockets through there.
const GEVENT_PATH = "/websocket/sam/chat";
const PLAIN_PATH = "/sam/chat";

/**
 * Posts a message and reports its events, until `done` or an `error` that waiting will not mend.
 * Repeating the request is safe: the server answers each `key` once.
 */
export async function streamTurn(body, { signal, onEvent, onWait }) {
    let firstFailure;
    for (let failures = 0, attempt = 0; ; attempt++) {
        const last = await postEitherWay(body, signal, onEvent);
        if (!["busy", "connection"].includes(last.code)) {
            return last;
        }
        firstFailure ??= Date.now();
        failures = last.code === "connection" ? failures + 1 : 0;
        if (failures >= MAX_CONNECTION_FAILURES || Date.now() - firstFailure > PATIENCE_MS) {
            return last;
        }
        onWait(last.code === "busy" ? last.message : _t("Reconnecting…"));
        await sleep(Math.min(500 * 2 ** attempt, MAX_DELAY_MS) * (0.5 + Math.random()), signal);
    }
}

/** It only saves time, so a failure is of no consequence. */
export function readAhead(contextData) {
    const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify({ context_data: contextData }) };
    browser.fetch("/websocket/sam/read_ahead", request).catch(() => {});
}

/** Each message tries the gevent port first: a failure there may have been no more than a restart. */
async function postEitherWay(body, signal, onEvent) {
    let isHeard = false;
    const last = await post(GEVENT_PATH, body, signal, (event) => {
        isHeard = true;
        onEvent(event);
    });
    const isBarred = !isHeard && ["connection", "refused"].includes(last.code) && !last.isFromOdoo;
    return isBarred ? post(PLAIN_PATH, body, signal, onEvent) : last;
}

async function post(path, body, signal, onEvent) {
    let isFromOdoo = false;
    try {
        const response = await browser.fetch(path, {
            method: "POST",
            headers: { "Content-Type": "application/json" },
            body: JSON.stringify(body),
            signal,
        });
        if (response.status < 500 && !response.headers.get("Content-Type")?.startsWith("text/event-stream")) {
            return refusal(response.status);
        }
        // Odoo answers 500 when it has no database connection left. A proxy that cannot reach it gives another status.
        isFromOdoo = response.status === 500;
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
    const message = _t("The connection to Odoo was lost. Try again.");
    return { type: "error", code: "connection", message, isFromOdoo };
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
    try {
        for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
            const lines = (rest + chunk.value).split("\n");
            rest = lines.pop();
            yield* lines.filter((line) => line.startsWith("data: ")).map((line) => JSON.parse(line.slice(6)));
        }
    } finally {
        // Behind some proxies the response stays open after its last event.
        reader.cancel().catch(() => {});
    }
}

function sleep(milliseconds, signal) {
    return new Promise((resolve, reject) => {
        signal.throwIfAborted();
        browser.setTimeout(resolve, milliseconds);
        signal.addEventListener("abort", () => reject(signal.reason), { once: true });
    });
}
