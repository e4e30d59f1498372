import { markRaw, reactive } from "@odoo/owl";
import { browser } from "@web/core/browser/browser";
import { _t } from "@web/core/l10n/translation";
import { ConnectionLostError, RPCError } from "@web/core/network/rpc";
import { registry } from "@web/core/registry";
import { user } from "@web/core/user";
import { session } from "@web/session";
import { ScreenReader } from "../screen/screen_reader";
import { Navigator } from "./navigator";
import { Thread } from "./thread";

const HOTKEY = "alt+shift+s";
const NOTICE_REFRESH_MS = 5000;

export class Sam {
    isOpen = false;
    showsHistory = false;
    description = null;
    hasEdits = false;
    focus = null;
    threads = [];
    recordThreads = {};
    general = null;
    browsedRecord = null; // the record whose own conversation the user has left to read another

    constructor(env, services) {
        const screen = new ScreenReader(services);
        const navigator = new Navigator(services, screen, () => env.isSmall && env.services.sam.close());
        this.deps = markRaw({ ...services, env, screen, navigator });
        this.watched = markRaw({ signature: null, request: null });
        this.storageKey = `sam.conversation.${session.db}.${user.userId}`;
    }

    get navigator() {
        return this.deps.navigator;
    }

    /** A flow that works on a record has one conversation for it; everywhere else the general one goes on. */
    get thread() {
        const record = this.description?.record;
        return (record !== this.browsedRecord && this.recordThreads[record]) || this.general;
    }

    open() {
        this.general ||= this.threadOf(Number(browser.sessionStorage.getItem(this.storageKey)) || null);
        this.isOpen = true;
    }

    close() {
        this.isOpen = this.showsHistory = false;
        this.watched.signature = null;
    }

    toggle() {
        return this.isOpen ? this.close() : this.open();
    }

    /** Adds keys to the screen's context, such as the canvas node that the chat is about. */
    setFocus(focus) {
        this.focus = focus;
    }

    readScreen() {
        return { ...this.deps.screen.read(), ...this.focus };
    }

    /** Asks the server to describe the screen, but only if it has changed. */
    follow() {
        const contextData = this.readScreen();
        const { record, rowCount } = this.deps.screen;
        const moment = this.description?.is_preparing && Math.floor(Date.now() / NOTICE_REFRESH_MS);
        const signature = JSON.stringify([contextData, rowCount, record?.data.display_name, moment]);
        this.hasEdits = Boolean(record?.dirty);
        if (signature !== this.watched.signature) {
            Object.assign(this.watched, { signature, request: this.describe(contextData, signature) });
        }
        return this.watched.request;
    }

    async describe(contextData, signature) {
        const description = await this.deps.orm.silent.call("ai.panel", "describe_screen", [contextData]).catch((error) => {
            if (!(error instanceof RPCError || error instanceof ConnectionLostError)) {
                throw error;
            }
            return { place: _t("Unknown screen"), details: [], starters: [], notice: error.data?.message };
        });
        if (signature === this.watched.signature) {
            if (description.record) {
                this.recordThreads[description.record] ||= this.threadOf(description.conversation_id);
            }
            this.browsedRecord = description.record === this.browsedRecord ? this.browsedRecord : null;
            this.description = description;
        }
    }

    async ask(text) {
        this.open();
        this.showsHistory = false;
        this.browsedRecord = null;
        const [contextData] = await Promise.all([this.readWithEdits(), this.follow()]);
        const thread = this.thread;
        if (thread.running) {
            thread.draft ||= text;
            return;
        }
        await thread.ask(text.trim(), this.description?.place, contextData);
        this.remember();
    }

    async readWithEdits() {
        return { ...(await this.deps.screen.readWithEdits()), ...this.focus };
    }

    /** Asks again about the screen that the question came from. If that is gone, the user gets the text back. */
    async retry(exchange) {
        const thread = this.thread;
        const isHere = exchange.place === this.description.place;
        const contextData = exchange.contextData || (isHere && (await this.readWithEdits()));
        if (!contextData) {
            thread.draft = exchange.question;
        } else if (exchange.state === "done") {
            await thread.ask(exchange.question, exchange.place, contextData);
        } else {
            await thread.run(exchange, contextData);
        }
    }

    async undo(change) {
        Object.assign(change, await this.deps.orm.call("ai.change", "undo", [[change.id]]));
        await this.showChange(change);
    }

    async showChange({ model, record_id }) {
        this.deps.env.bus.trigger("SAM:CHANGED", { model, record_id });
        const record = this.deps.screen.record;
        if (record?.resModel !== model || record.resId !== record_id) {
            return;
        }
        if (await record.isDirty()) {
            this.deps.notification.add(_t("SAM changed this record. Save or discard your own edits to see it."), { type: "info" });
        } else {
            await record.load();
        }
    }

    threadOf(id) {
        let thread = id && this.threads.find((known) => known.id === id);
        if (!thread) {
            thread = new Thread(this.deps.orm, (change) => this.showChange(change), id);
            this.threads.push(thread);
            thread.load();
        }
        return thread;
    }

    startConversation() {
        this.show(null);
    }

    openConversation({ id, res_model, res_id }) {
        if (!res_model) {
            return this.show(id);
        }
        this.showsHistory = false;
        this.browsedRecord = null;
        return this.navigator.openRecord(res_model, res_id);
    }

    show(id) {
        this.general = this.threadOf(id);
        this.showsHistory = false;
        this.browsedRecord = this.description?.record;
        this.remember();
    }

    async deleteConversation(id) {
        const thread = this.threads.find((known) => known.id === id);
        thread?.stop();
        await this.deps.orm.unlink("ai.conversation", [id]);
        Object.assign(thread || {}, { id: null, exchanges: [], hasMore: false });
        this.remember();
    }

    remember() {
        browser.sessionStorage.setItem(this.storageKey, this.general.id || "");
    }
}

export const samService = {
    dependencies: ["action", "dialog", "hotkey", "menu", "notification", "orm"],
    start(env, services) {
        const sam = reactive(new Sam(env, services));
        if (session.sam_enabled) {
            services.hotkey.add(HOTKEY, () => sam.toggle(), { global: true, bypassEditableProtection: true });
            browser.addEventListener("pagehide", () => sam.general && sam.remember());
        }
        return sam;
    },
};

registry.category("services").add("sam", samService);
