import { advanceTime } from "@odoo/hoot";
import { patchWithCleanup } from "@web/../tests/web_test_helpers";
import { browser } from "@web/core/browser/browser";

export function frame(event) {
    return `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;
}

/** A response that sends `chunks`, each an event, text or bytes. Left open, it ends when its request is aborted. */
export function stream(chunks, { isOpen = false } = {}) {
    return ({ signal }) => {
        const body = new ReadableStream({
            start(controller) {
                for (const chunk of chunks) {
                    const piece = chunk.type ? frame(chunk) : chunk;
                    controller.enqueue(typeof piece === "string" ? new TextEncoder().encode(piece) : piece);
                }
                if (isOpen) {
                    signal.addEventListener("abort", () => controller.error(signal.reason));
                } else {
                    controller.close();
                }
            },
        });
        return { ok: true, status: 200, headers: new Headers({ "Content-Type": "text/event-stream" }), body };
    };
}

export function page(status) {
    return () => ({ ok: status < 300, status, headers: new Headers({ "Content-Type": "text/html" }) });
}

export function offline() {
    throw new TypeError("Failed to fetch");
}

/**
 * Answers each attempt with the next response, and returns the list of the bodies that it gets.
 * An attempt that falls back to the plain path fares the same there.
 */
export function serve(...responses) {
    const bodies = [];
    let respond;
    patchWithCleanup(browser, {
        async fetch(path, request) {
            if (path !== "/sam/chat") {
                bodies.push(JSON.parse(request.body));
                respond = responses.shift();
            }
            return respond(request);
        },
    });
    return bodies;
}

/** Answers each path in its own way, and returns the list of the paths that were asked. */
export function servePaths(responses) {
    const paths = [];
    patchWithCleanup(browser, {
        async fetch(path, request) {
            paths.push(path);
            return responses[path](request);
        },
    });
    return paths;
}

/** Lets the pauses between attempts pass until `promise` has settled. */
export async function withoutPauses(promise) {
    let isSettled = false;
    const settled = promise.finally(() => (isSettled = true));
    while (!isSettled) {
        await advanceTime(1000);
    }
    return settled;
}
