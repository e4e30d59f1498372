import { streamTurn } from "@ai_sam_base/chat/stream";
import { beforeEach, describe, expect, test } from "@odoo/hoot";
import { allowTranslations } from "@web/../tests/web_test_helpers";
import { frame, offline, page, serve, servePaths, stream, withoutPauses } from "./fake_server";

describe.current.tags("headless");
beforeEach(allowTranslations);

const TEXT = { type: "text", text: "Größe: 12 €\n日本 🙂" };
const DONE = { type: "done", message: "All" };
const BUSY = { type: "error", code: "busy", message: "Please wait" };

async function turn({ controller = new AbortController(), onWait } = {}) {
    const [events, waits] = [[], []];
    const last = await streamTurn(
        { message: "Hello", key: "k" },
        {
            signal: controller.signal,
            onEvent: (event) => events.push(event),
            onWait: onWait || ((message) => waits.push(String(message))),
        }
    );
    return { events, waits, last };
}

test("events are the same wherever the bytes are cut", async () => {
    const bytes = new TextEncoder().encode(`:\n\n${frame(TEXT)}:\n\n${frame(DONE)}`);
    for (const size of [1, 2, 3, 7, bytes.length]) {
        const count = Math.ceil(bytes.length / size);
        serve(stream(Array.from({ length: count }, (_, index) => bytes.slice(index * size, (index + 1) * size))));
        expect(await turn()).toEqual({ events: [TEXT], waits: [], last: DONE });
    }
});

test("a stream cut inside an event is asked for again with its key", async () => {
    const bodies = serve(stream([TEXT, frame(DONE).slice(0, 25)]), stream([DONE]));
    expect(await withoutPauses(turn())).toEqual({ events: [TEXT], waits: ["Reconnecting…"], last: DONE });
    expect(bodies.map(({ key }) => key)).toEqual(["k", "k"]);
});

test("a busy server, a gateway's error and a lost network are waited out", async () => {
    serve(stream([BUSY]), page(502), offline, stream([DONE]));
    expect(await withoutPauses(turn())).toEqual({ events: [], waits: ["Please wait", "Reconnecting…", "Reconnecting…"], last: DONE });
});

test("where a proxy bars the way to the gevent port, the plain path answers at once", async () => {
    for (const barred of [page(400), page(404), page(502), offline]) {
        const paths = servePaths({ "/websocket/sam/chat": barred, "/sam/chat": stream([TEXT, DONE]) });
        expect(await turn()).toEqual({ events: [TEXT], waits: [], last: DONE });
        expect(paths).toEqual(["/websocket/sam/chat", "/sam/chat"]);
    }
});

test("a crowd on the gevent port does not spill over to the workers", async () => {
    const paths = servePaths({ "/websocket/sam/chat": page(500) });
    expect((await withoutPauses(turn())).last.code).toBe("connection");
    expect(paths).not.toInclude("/sam/chat");
});

test("an answer that had begun on the gevent port does not move to a worker", async () => {
    const paths = servePaths({ "/websocket/sam/chat": stream([TEXT]) });
    expect((await withoutPauses(turn())).last.code).toBe("connection");
    expect(paths).not.toInclude("/sam/chat");
});

test("six lost connections end the attempt", async () => {
    const bodies = serve(...Array(9).fill(offline));
    expect((await withoutPauses(turn())).last.code).toBe("connection");
    expect(bodies).toHaveLength(6);
});

test("what waiting cannot mend is not repeated", async () => {
    const limited = { type: "error", code: "rate_limited", message: "Too many" };
    const bodies = serve(stream([limited]), page(413), page(200));
    expect((await turn()).last).toEqual(limited);
    expect(String((await turn()).last.message)).toInclude("too large");
    expect(String((await turn()).last.message)).toInclude("session may have expired");
    expect(bodies).toHaveLength(3);
});

test("a stop during a pause sends nothing more", async () => {
    const controller = new AbortController();
    const bodies = serve(stream([BUSY]), stream([DONE]));
    const error = await turn({ controller, onWait: () => controller.abort() }).catch((reason) => reason);
    expect(error.name).toBe("AbortError");
    expect(bodies).toHaveLength(1);
});
