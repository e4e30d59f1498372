import { markRaw } from "@odoo/owl";
import { browser } from "@web/core/browser/browser";
import { privateName } from "./tab_memory";
import { Thread } from "./thread";

/** The conversations that this tab has open. It tells the user's other tabs what happens to them. */
export class Threads {
    all = [];
    general = null;

    constructor(orm, listeners, snapshots = []) {
        const channel = new browser.BroadcastChannel(privateName("threads"));
        const onActivity = ({ id, record }) => id && channel.postMessage({ id, record });
        this.deps = markRaw({ orm, ...listeners, onActivity, channel });
        this.all = snapshots.map((snapshot) => new Thread(this.deps, snapshot));
        this.general = this.all[0] || this.add();
    }

    /** The general thread, then those with a message that the server does not have. */
    get snapshots() {
        const others = this.all.filter(({ localId }) => localId !== this.general.localId).map((thread) => thread.snapshot);
        return [this.general.snapshot, ...others.filter(({ unsent }) => unsent.length)];
    }

    add(options) {
        const thread = new Thread(this.deps, options);
        this.all.push(thread);
        return thread;
    }

    find({ id, record }) {
        return this.all.find((thread) => (record ? thread.record === record : id && thread.id === id));
    }

    /** The thread of a record if one is named, else of a conversation, else a new one. */
    get({ id, record }) {
        const thread = this.find({ id, record }) || this.add({ record });
        thread.id ||= id;
        return thread;
    }

    /** Calls `listener` with each thread that another tab has changed. */
    onActivityElsewhere(listener) {
        this.deps.channel.addEventListener("message", ({ data }) => this.find(data) && listener(this.get(data)));
    }

    /** Tells the other tabs of a change that was no turn. */
    announce(thread) {
        this.deps.onActivity(thread);
    }

    async delete(id) {
        const thread = this.find({ id });
        thread?.stop();
        await this.deps.orm.call("ai.panel", "delete_conversation", [id]);
        if (thread) {
            Object.assign(thread, { id: null, exchanges: [], hasMore: false });
        }
        this.deps.onActivity({ id });
    }
}
