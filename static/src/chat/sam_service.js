import { markRaw, reactive } from "@odoo/owl";
import { browser } from "@web/core/browser/browser";
import { _t } from "@web/core/l10n/translation";
import { registry } from "@web/core/registry";
import { effect } from "@web/core/utils/reactive";
import { session } from "@web/session";
import { Uploads } from "../composer/uploads";
import { BackButton } from "../panel/back_button";
import { TOGGLE_HOTKEY } from "../panel/keys";
import { ScreenReader } from "../screen/screen_reader";
import { Steering } from "../steering/steering";
import { explain } from "./failure";
import { Navigator } from "./navigator";
import { readAhead } from "./stream";
import { recall, remember } from "./tab_memory";
import { Threads } from "./threads";

const NOTICE_REFRESH_MS = 5000;

export class Sam {
    isOpen = false;
    showsHistory = false;
    description = null;
    hasEdits = false;
    focus = null;
    draft = ""; // the panel's and not a conversation's, so that no change of conversation can hide it
    isSending = false;
    browsedRecord = null; // the record whose own conversation the user has left to read another

    constructor(env, services) {
        const self = reactive(this);
        const screen = new ScreenReader(services);
        const navigator = new Navigator(services, screen, () => env.isSmall && self.close());
        const backButton = new BackButton(() => self.close());
        const { draft = "", files, threads } = recall("panel") || {};
        this.deps = markRaw({ ...services, env, screen, navigator, backButton });
        this.watched = markRaw({ signature: null, request: null, readAhead: null });
        this.draft = draft;
        this.uploads = new Uploads(services.orm, files);
        this.steering = new Steering(services, screen, navigator, () => self.isOpen);
        const listeners = { onChange: (change) => self.showChange(change), onAnswer: (exchange) => self.steering.follow(exchange) };
        this.threads = new Threads(services.orm, listeners, threads);
        return self;
    }

    get navigator() {
        return this.deps.navigator;
    }

    get thread() {
        return this.threadAt(this.description);
    }

    /** In characters as the server counts them: an emoji is one. */
    get draftLength() {
        return [...this.draft.trim()].length;
    }

    get isDraftTooLong() {
        return this.draftLength > session.sam_max_message_length;
    }

    /** A flow that works on a record has one conversation for it; everywhere else the general one goes on. */
    threadAt(description) {
        const record = description?.record;
        return (record !== this.browsedRecord && this.threads.find({ record })) || this.threads.general;
    }

    open() {
        if (this.deps.env.isSmall) {
            this.deps.backButton.hold();
        }
        this.isOpen = true;
    }

    close() {
        this.isOpen = this.showsHistory = false;
        this.watched.signature = null;
        return this.deps.backButton.release();
    }

    toggle() {
        return this.isOpen ? this.close() : this.open();
    }

    /** Adds keys to the screen's context, such as the part of a drawing that the chat is about. */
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
            return { place: _t("Unknown screen"), details: [], starters: [], notice: explain(error), isUnknown: true };
        });
        if (description.record) {
            this.threads.get({ id: description.conversation_id, record: description.record });
        }
        if (signature === this.watched.signature) {
            this.browsedRecord = description.record === this.browsedRecord ? this.browsedRecord : null;
            this.description = description;
        }
        return description;
    }

    /** A local model reads slowly, so it starts on the screen's table while the question is being typed. */
    setDraft(text) {
        const isFirstKey = text && (!this.draft || this.watched.readAhead !== this.watched.signature);
        this.draft = text;
        if (isFirstKey && this.description?.reads_ahead) {
            this.watched.readAhead = this.watched.signature;
            readAhead(this.readScreen());
        }
    }

    /** The text and the files leave the composer only once they stand in a conversation. */
    async sendDraft() {
        if (this.uploads.isBusy && !(await this.waitForUploads())) {
            return;
        }
        const [text, files] = [this.draft, this.uploads.ready];
        const question = text.trim() || (files.length ? _t("What is in this?") : "");
        if (question && !this.isDraftTooLong && (await this.ask(question, files))) {
            this.uploads.forget(files);
            this.draft = this.draft.startsWith(text) ? this.draft.slice(text.length) : this.draft;
        }
    }

    async waitForUploads() {
        if (this.isSending) {
            return false;
        }
        this.isSending = true;
        return this.uploads.settle().finally(() => (this.isSending = false));
    }

    /** Asks about the screen as it is now. Tells whether the question was taken, without waiting for its answer. */
    async ask(text, files = []) {
        if (this.isSending) {
            return false;
        }
        this.open();
        Object.assign(this, { showsHistory: false, browsedRecord: null, isSending: true });
        if (this.description?.isUnknown) {
            this.watched.signature = null;
        }
        // A screen that SAM reads from the database first stores what it holds.
        const saves = [];
        this.deps.env.bus.trigger("SAM:WILL_ASK", { saves });
        if (saves.length) {
            await Promise.allSettled(saves);
        }
        const contextData = this.readScreen();
        const form = this.deps.screen.record;
        const unsaved = this.deps.screen.readUnsaved(contextData);
        const description = await this.follow().finally(() => (this.isSending = false));
        const thread = this.threadAt(description);
        if (thread.running) {
            return false;
        }
        thread.ask(text.trim(), description.place, contextData, unsaved, files);
        if (form && !contextData.record_id) {
            this.awaitSave(form, thread, contextData);
        }
        return true;
    }

    /** A question that was asked on a new form is about the record that this form becomes. */
    awaitSave(form, thread, contextData) {
        effect(
            ({ resId }) => {
                if (resId && !contextData.record_id) {
                    contextData.record_id = resId;
                    thread.moveToRecord(contextData);
                }
            },
            [form]
        );
    }

    /** Asks again about the rows that the question came from, and about its form as that is now. */
    async retry(exchange) {
        const thread = this.thread;
        if (thread.running) {
            return;
        }
        const unsaved = this.deps.screen.readUnsaved(exchange.contextData);
        if (exchange.state === "done") {
            await thread.ask(exchange.question, exchange.place, exchange.contextData, unsaved, exchange.files);
        } else {
            await thread.run(exchange, unsaved);
        }
    }

    async choose(questionId, index) {
        const thread = this.thread;
        const answered = await this.deps.orm.call("ai.panel", "choose", [questionId, index]);
        const exchange = Object.assign(thread.exchanges.find(({ id }) => id === questionId) || {}, answered);
        this.threads.announce(thread);
        await this.steering.follow(exchange);
    }

    async undo(change) {
        const { thread } = this;
        const undone = await this.deps.orm.call("ai.change", "undo", [[change.id]]);
        // A reload of the conversation may have replaced the part meanwhile.
        const shown = thread.exchanges.flatMap(({ parts }) => parts).find(({ type, id }) => type === "change" && id === change.id);
        Object.assign(shown || change, undone);
        this.threads.announce(thread);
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
        this.threads.general = this.threads.get({ id });
        this.showsHistory = false;
        this.browsedRecord = this.description?.record;
    }

    /** Only a conversation in view catches up at once. Any other does when it is shown. */
    catchUp(thread = this.thread) {
        if (this.isOpen && thread.localId === this.thread.localId) {
            thread.load();
        }
    }

    remember() {
        remember("panel", { draft: this.draft, files: this.uploads.ready, threads: this.threads.snapshots });
    }
}

export const samService = {
    dependencies: ["action", "dialog", "hotkey", "menu", "notification", "orm", "ui"],
    start(env, services) {
        const sam = new Sam(env, services);
        if (session.sam_enabled) {
            services.hotkey.add(TOGGLE_HOTKEY, () => sam.toggle(), { global: true, bypassEditableProtection: true });
            sam.threads.onActivityElsewhere((thread) => sam.catchUp(thread));
            // Another device sends no word, so coming back to this one is the moment to look.
            browser.addEventListener("focus", () => sam.catchUp());
            browser.addEventListener("pagehide", () => sam.remember());
            // A phone drops a hidden tab without another event.
            browser.addEventListener("visibilitychange", () => sam.remember());
        }
        return sam;
    },
};

registry.category("services").add("sam", samService);
