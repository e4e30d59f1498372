import { markRaw, reactive, toRaw } from "@odoo/owl";
import { browser } from "@web/core/browser/browser";
import { _t } from "@web/core/l10n/translation";
import { explain } from "./failure";
import { streamTurn } from "./stream";

const RELOAD_MS = 3000;
let nextLocalId = 1;

/**
 * One conversation. An answer streams into its own thread, whichever one the panel shows meanwhile.
 * An exchange without an `id` is not known to have reached the server.
 */
export class Thread {
    exchanges = [];
    hasMore = false;
    isLoading = false;
    loadError = null;
    wasDeleted = false;
    running = null;

    /**
     * `onChange` hears of a record that SAM changed, `onAnswer` of an answer to a question from this tab, and
     * `onActivity` of what another tab should know. `record` is set where a flow keeps a conversation for one record.
     */
    constructor({ orm, onChange, onAnswer, onActivity }, { id = null, record = null, unsent = [] } = {}) {
        this.deps = markRaw({ orm, onChange, onAnswer, onActivity });
        this.pending = markRaw({ start: null, reload: null });
        this.id = id;
        this.record = record;
        this.localId = nextLocalId++;
        this.exchanges = unsent.map((exchange) => ({ ...blankExchange(), ...exchange }));
        return reactive(this);
    }

    /** What only this tab knows, in the form that the constructor takes. */
    get snapshot() {
        const unsent = [];
        for (const { id, key, question, files, place, contextData, follows, state, error } of this.exchanges) {
            if (!id) {
                unsent.push({ key, question, files, place, contextData, follows, error, state: state === "failed" ? state : "stopped" });
            }
        }
        return { id: this.id, record: this.record, unsent };
    }

    get lastId() {
        return this.exchanges.findLast(({ id }) => id)?.id || 0;
    }

    loadOlder() {
        return this.load({ before: this.exchanges.find(({ id }) => id).id });
    }

    /** Brings in what the server has, whichever tab sent it. */
    async load({ before = null, after = null } = {}) {
        const id = this.id;
        if (!id) {
            return;
        }
        this.isLoading = !this.exchanges.length;
        try {
            const page = await this.deps.orm.silent.call("ai.panel", "load_conversation", [id, before, after]);
            this.loadError = null;
            if (id === this.id && page) {
                this.merge(page, before);
            } else if (id === this.id) {
                this.forget();
                this.wasDeleted = true;
            }
        } catch (error) {
            this.loadError = explain(error);
        } finally {
            this.isLoading = false;
        }
    }

    merge({ exchanges, has_more }, before) {
        const oldest = this.exchanges.find(({ id }) => id)?.id;
        if (before || !oldest || (has_more && exchanges[0].id <= oldest)) {
            this.hasMore = has_more;
        }
        for (const { context_data, ...stored } of exchanges) {
            let exchange = this.exchanges.find(({ id, key }) => (id ? id === stored.id : key === stored.key));
            if (!exchange) {
                this.exchanges.push(blankExchange());
                exchange = this.exchanges.at(-1);
            }
            exchange.id = stored.id;
            exchange.contextData ||= context_data;
            if (context_data?.record_id) {
                exchange.contextData.record_id = context_data.record_id; // another tab may have saved a new form
            }
            // The server learns of a stop a moment after this tab, and a slow reply can be older than a stream.
            const isBehind = stored.state === "running" && ["stopped", "done"].includes(exchange.state);
            if (!isBehind && exchange.localId !== this.running?.localId) {
                Object.assign(exchange, stored, { tail: "" });
            }
        }
        this.sort();
        if (!before && exchanges.at(-1)?.state === "running" && !this.running) {
            browser.clearTimeout(this.pending.reload);
            this.pending.reload = browser.setTimeout(() => this.load(), RELOAD_MS);
        }
    }

    /** In the server's order. What it never got stays behind the exchange that it followed here. */
    sort() {
        let previous = 0;
        for (const exchange of this.exchanges) {
            previous = exchange.id || Math.max(previous, exchange.follows);
            exchange.follows = previous;
        }
        const rank = ({ id, follows }) => id || follows + 0.5;
        this.exchanges.sort((one, other) => rank(one) - rank(other));
    }

    /** The conversation is gone. What never reached it stays, and can start another. */
    forget() {
        const unsent = this.exchanges.filter(({ id }) => !id);
        for (const exchange of unsent) {
            Object.assign(exchange, { key: newKey(), follows: 0 });
        }
        Object.assign(this, { id: null, exchanges: unsent, hasMore: false });
    }

    /** `unsaved` may be a promise: the question shows, and can be stopped, while its form's edits are read. */
    ask(question, place, contextData, unsaved, files = []) {
        const follows = Math.max(this.lastId, this.exchanges.at(-1)?.follows || 0);
        this.exchanges.push({ ...blankExchange(), question, files, place, contextData, follows });
        return this.run(this.exchanges.at(-1), unsaved);
    }

    /** The new form that `contextData` describes has been saved. Its questions share that object. */
    async moveToRecord(contextData) {
        const keys = this.exchanges.filter((exchange) => toRaw(exchange.contextData) === contextData).map(({ key }) => key);
        await this.deps.orm.silent.call("ai.panel", "move_questions", [keys, contextData.record_id]).catch(explain);
        this.deps.onActivity(this);
        await this.load();
    }

    /** Also continues an exchange that failed or was stopped: its key tells the server which. */
    async run(exchange, unsaved) {
        const controller = new AbortController();
        this.running = markRaw({ controller, localId: exchange.localId });
        this.wasDeleted = false;
        exchange.key ||= newKey();
        Object.assign(exchange, { state: "running", error: null, waiting: null });
        const after = exchange.id ? exchange.id - 1 : exchange.follows;
        let last;
        try {
            last = await this.send(exchange, unsaved, controller.signal);
        } catch (error) {
            exchange.state = "stopped";
            if (!controller.signal.aborted) {
                last = { type: "error", message: explain(error) };
            }
        } finally {
            this.running = null;
        }
        if (last?.type === "done") {
            this.id = last.conversation_id;
            Object.assign(exchange, last.exchange, { tail: "" });
            this.deps.onAnswer?.(exchange);
        } else if (last) {
            Object.assign(exchange, { state: "failed", error: last.message });
        }
        this.deps.onActivity(this);
        if (last?.type === "done") {
            await this.load({ after });
        } else if (last?.code === "forbidden") {
            await this.offerNewConversation(exchange);
        } else if (exchange.text) {
            // The server marks the figures of an answer that broke off, too.
            await this.load({ after });
        }
    }

    async send(exchange, unsaved, signal) {
        const stopped = new Promise((_resolve, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
        const [edits] = await Promise.race([Promise.all([unsaved, this.start(exchange)]), stopped]);
        const context = { ...exchange.contextData, unsaved: edits };
        const body = { message: exchange.question, key: exchange.key, conversation_id: this.id, context_data: context };
        if (exchange.files.length) {
            body.files = exchange.files.map(({ id }) => id);
        }
        return streamTurn(body, {
            signal,
            onEvent: (event) => this.receive(exchange, event),
            onWait: (message) => (exchange.waiting = message),
        });
    }

    /** One request, however often a first message is stopped and another sent. */
    start({ question, contextData }) {
        if (!this.id) {
            this.pending.start ||= this.deps.orm.silent
                .call("ai.panel", "start_conversation", [question, contextData])
                .then((id) => (this.id = id))
                .finally(() => (this.pending.start = null));
        }
        return this.pending.start;
    }

    async offerNewConversation(exchange) {
        const id = exchange.id;
        exchange.id = null;
        await this.load();
        if (this.wasDeleted) {
            exchange.error = _t("Not sent. Try again to ask this in a new conversation.");
        } else {
            exchange.id ||= id;
        }
    }

    stop() {
        this.running?.controller.abort();
    }

    receive(exchange, event) {
        exchange.waiting = null;
        exchange.isThinking = event.type === "thinking";
        if (event.type === "status" && event.text) {
            exchange.statuses.push(event.text);
        } else if (event.type === "status") {
            this.id = event.conversation_id;
            // An earlier attempt's text stays until this one has some: it may fail.
            Object.assign(exchange, { statuses: [], isTextStale: true });
            this.deps.onActivity(this);
        } else if (event.type === "retract") {
            Object.assign(exchange, { text: "", html: "", tail: "" });
        } else if (event.type === "text") {
            if (exchange.isTextStale) {
                Object.assign(exchange, { text: "", html: "", tail: "", isTextStale: false });
            }
            exchange.text += event.text;
            Object.assign(exchange, event.html ? { html: event.html, tail: "" } : { tail: exchange.tail + event.text });
        } else if (event.type === "tool" && event.state === "running") {
            exchange.steps.push({ label: event.label, running: true });
        } else if (event.type === "tool") {
            Object.assign(exchange.steps.at(-1), { running: false, failed: event.state === "failed" });
        } else if (event.type === "changed") {
            exchange.parts.push({ ...event, type: "change" });
            this.deps.onChange(event);
        }
    }
}

function blankExchange() {
    return { localId: nextLocalId++, text: "", html: "", tail: "", statuses: [], steps: [], parts: [], files: [] };
}

/** Not crypto.randomUUID, which a page served over plain HTTP lacks. */
function newKey() {
    return [...crypto.getRandomValues(new Uint32Array(4))].map((number) => number.toString(36)).join("-");
}
