import { Thread } from "@ai_sam_base/chat/thread";
import { beforeEach, describe, expect, test, waitUntil } from "@odoo/hoot";
import { allowTranslations } from "@web/../tests/web_test_helpers";
import { serve, stream } from "./fake_server";

describe.current.tags("headless");
beforeEach(allowTranslations);

const PLACE = { model: "sale.order", search_domain: [["state", "=", "sale"]], selected_ids: [4] };
const ADMITTED = { type: "status", text: "", conversation_id: 7 };
const FAILED = { type: "error", code: "provider", message: "Down" };
const text = (words) => ({ type: "text", text: words });
const stored = (id, question, more) => ({ id, key: `key ${id}`, question, state: "done", text: "Answer", ...more });
const done = (id, question) => ({ type: "done", conversation_id: 7, exchange: stored(id, question) });
const shown = (thread) => thread.exchanges.map(({ question, state }) => `${question}: ${state}`);

function makeThread(options, methods) {
    const panel = { start_conversation: () => 7, load_conversation: () => ({ exchanges: [], has_more: false }), ...methods };
    const orm = { silent: { call: async (_model, method) => panel[method]() } };
    return new Thread({ orm, onChange() {}, onActivity() {} }, options);
}

test("a stop keeps what was said, and so does a retry that fails", async () => {
    const bodies = serve(
        stream([ADMITTED, text("Half")], { isOpen: true }),
        stream([ADMITTED, FAILED]),
        stream([ADMITTED, text("Anew"), FAILED])
    );
    const thread = makeThread();
    const asking = thread.ask("Why?", "Orders", PLACE);
    const [exchange] = thread.exchanges;
    await waitUntil(() => exchange.text, { timeout: 9000 });
    thread.stop();
    await asking;
    expect([exchange.state, exchange.text, thread.running]).toEqual(["stopped", "Half", null]);
    await thread.run(exchange);
    expect([exchange.state, exchange.text, exchange.error]).toEqual(["failed", "Half", "Down"]);
    await thread.run(exchange);
    expect(exchange.text).toBe("Anew");
    expect(new Set(bodies.map(({ key }) => key)).size).toBe(1);
});

test("a retry has the place of the question and the edits of now", async () => {
    const bodies = serve(stream([FAILED]), stream([done(1, "Price?")]));
    const thread = makeThread({ id: 7 });
    await thread.ask("Price?", "Orders", PLACE, Promise.resolve({ price: 222 }));
    await thread.run(thread.exchanges[0], Promise.resolve({ price: 333 }));
    expect(bodies.map((body) => body.context_data)).toEqual([222, 333].map((price) => ({ ...PLACE, unsaved: { price } })));
});

test("send, stop at once and send again make one conversation", async () => {
    const bodies = serve(stream([done(1, "Second")]));
    const started = Promise.withResolvers();
    const thread = makeThread({}, { start_conversation: () => (expect.step("start"), started.promise) });
    const first = thread.ask("First", "Orders", PLACE);
    thread.stop();
    await first;
    const second = thread.ask("Second", "Orders", PLACE);
    started.resolve(7);
    await second;
    expect.verifySteps(["start"]);
    expect(bodies.map((body) => [body.message, body.conversation_id])).toEqual([["Second", 7]]);
    expect(shown(thread)).toEqual(["First: stopped", "Second: done"]);
});

test("another tab's messages take their place among this one's", async () => {
    serve(stream([FAILED]), stream([done(5, "Mine")]));
    let exchanges = [stored(1, "Old")];
    const thread = makeThread({ id: 7 }, { load_conversation: () => ({ exchanges, has_more: false }) });
    await thread.load();
    await thread.ask("Refused", "Orders", PLACE);
    exchanges = [stored(3, "Theirs"), stored(5, "Mine")];
    await thread.ask("Mine", "Orders", PLACE);
    expect(shown(thread)).toEqual(["Old: done", "Refused: failed", "Theirs: done", "Mine: done"]);
});

test("a message for a deleted conversation can start a new one", async () => {
    const bodies = serve(stream([{ type: "error", code: "forbidden", message: "Gone" }]), stream([FAILED]));
    const thread = makeThread({ id: 3 }, { load_conversation: () => null });
    await thread.ask("Still there?", "Orders", PLACE);
    expect([thread.wasDeleted, ...shown(thread)]).toEqual([true, "Still there?: failed"]);
    await thread.run(thread.exchanges[0]);
    expect(bodies.map((body) => body.conversation_id)).toEqual([3, 7]);
});

test("after a reload, a message shows once whether or not the server got it", async () => {
    const bodies = serve(stream([FAILED]), stream([FAILED]));
    const before = makeThread({ id: 7 });
    await before.ask("Got", "Orders", PLACE);
    await before.ask("Not got", "Orders", PLACE);
    const exchanges = [stored(1, "Got", { key: bodies[0].key })];
    const snapshot = JSON.parse(JSON.stringify(before.snapshot));
    const after = makeThread(snapshot, { load_conversation: () => ({ exchanges, has_more: false }) });
    await after.load();
    expect(shown(after)).toEqual(["Got: done", "Not got: failed"]);
    expect(after.exchanges[1].contextData).toEqual(PLACE);
});
