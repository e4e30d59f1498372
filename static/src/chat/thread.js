import { markRaw, reactive } from "@odoo/owl";
import { browser } from "@web/core/browser/browser";
import { streamTurn } from "./stream";

const RELOAD_MS = 3000;
let nextLocalId = 1;

/** One conversation. An answer streams into its own thread, whichever one the panel shows meanwhile. */
export class Thread {
    exchanges = [];
    hasMore = false;
    isLoading = false;
    draft = "";
    running = null;

    constructor(orm, onChange, id = null) {
        this.orm = markRaw(orm);
        this.onChange = onChange;
        this.id = id;
        this.localId = nextLocalId++;
        return reactive(this);
    }

    async load({ older = false } = {}) {
        if (!this.id || this.running) {
            return;
        }
        this.isLoading = !this.exchanges.length;
        const before = older ? this.exchanges[0].id : null;
        const page = await this.orm.silent
            .call("ai.panel", "load_conversation", [this.id, before])
            .finally(() => (this.isLoading = false));
        const loaded = (page?.exchanges || []).map((exchange) => ({ ...blankExchange(), ...exchange }));
        const kept = this.exchanges.filter((exchange) => older || exchange.contextData);
        this.exchanges = [...loaded.filter(({ id }) => !kept.some((exchange) => exchange.id === id)), ...kept];
        this.hasMore = Boolean(page?.has_more);
        this.id = page ? this.id : null;
        if (loaded.at(-1)?.state === "running") {
            browser.setTimeout(() => this.load(), RELOAD_MS);
        }
    }

    ask(question, place, contextData) {
        this.exchanges.push({ ...blankExchange(), key: newKey(), question, place });
        return this.run(this.exchanges.at(-1), contextData);
    }

    /** Also continues an exchange that failed or was stopped: its key tells the server which. */
    async run(exchange, contextData) {
        const controller = (this.running = markRaw(new AbortController()));
        exchange.key ||= newKey();
        Object.assign(exchange, { contextData, state: "running", error: null, waiting: null });
        const body = { message: exchange.question, key: exchange.key, conversation_id: this.id, context_data: contextData };
        try {
            const last = await streamTurn(body, {
                signal: controller.signal,
                onEvent: (event) => this.receive(exchange, event),
                onWait: (message) => (exchange.waiting = message),
            });
            this.id = last.conversation_id || this.id;
            Object.assign(exchange, last.type === "done" ? { ...last.exchange, tail: "" } : { state: "failed", error: last.message });
        } catch (error) {
            exchange.state = "stopped";
            if (!controller.signal.aborted) {
                throw error;
            }
        } finally {
            this.running = null;
        }
    }

    stop() {
        this.running?.abort();
    }

    receive(exchange, event) {
        exchange.waiting = null;
        if (event.type === "status" && event.text) {
            exchange.statuses.push(event.text);
        } else if (event.type === "status") {
            this.id = event.conversation_id;
            Object.assign(exchange, { text: "", html: "", tail: "", statuses: [] });
        } else if (event.type === "retract") {
            Object.assign(exchange, { text: "", html: "", tail: "" });
        } else if (event.type === "text") {
            exchange.text += event.text;
            Object.assign(exchange, event.html ? { html: event.html, tail: "" } : { tail: exchange.tail + event.text });
        } else if (event.type === "tool" && event.state === "running") {
            exchange.steps.push({ label: event.label, running: true });
        } else if (event.type === "tool") {
            Object.assign(exchange.steps.at(-1), { running: false, failed: event.state === "failed" });
        } else if (event.type === "changed") {
            exchange.parts.push({ ...event, type: "change" });
            this.onChange(event);
        }
    }
}

function blankExchange() {
    return { localId: nextLocalId++, text: "", html: "", tail: "", statuses: [], steps: [], parts: [] };
}

/** Not crypto.randomUUID, which a page served over plain HTTP lacks. */
function newKey() {
    return [...crypto.getRandomValues(new Uint32Array(4))].map((number) => number.toString(36)).join("-");
}
