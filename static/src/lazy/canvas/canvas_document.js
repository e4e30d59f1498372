import { markRaw, reactive } from "@odoo/owl";
import { browser } from "@web/core/browser/browser";
import { _t } from "@web/core/l10n/translation";
import { ConnectionLostError, RPCError } from "@web/core/network/rpc";
import { user } from "@web/core/user";
import { Drafts } from "./drafts";
import { parseExactly } from "./exact_json";
import { Outbox } from "./outbox";
import { RowKeys } from "./row_keys";
import { toGraph } from "./shapes";

// A canvas that is not stored yet. It will start at revision 1.
const EMPTY = { revision: 1, editable: true, nodes: [], links: [], issues: [], looks: {}, lastRun: {} };
const STALE = _t("The workflow was changed elsewhere, so your edit was not applied.");

/**
 * The canvas as the server last described it. Each edit names the revision on screen, so the server refuses one
 * that would overwrite somebody else's. An edit resolves to the reason of its refusal, or to nothing.
 */
export class CanvasDocument {
    selection = [];
    form = null;
    undos = [];
    saving = { count: 0, isOffline: false }; // of the edits in the outbox

    /** `store()` resolves to the canvas's id, and creates its record if there is none yet. */
    constructor(id, { orm, notification, store }) {
        const self = reactive(this);
        this.id = id;
        this.deps = markRaw({
            orm,
            notification,
            store,
            outbox: new Outbox(({ edits, isOffline }) => Object.assign(self.saving, { count: edits.length, isOffline })),
            rows: new RowKeys(),
            moves: new Map(),
            drafts: reactive(new Drafts()),
        });
        this.show(EMPTY);
        return self;
    }

    get selectedNode() {
        return this.selection.length === 1 ? this.graph.byId.get(this.selection[0]) : undefined;
    }

    get openedId() {
        return this.selectedNode?.step.id;
    }

    show({ form, ...state }) {
        this.state = markRaw(state);
        this.graph = markRaw(toGraph(state, this.deps.moves, this.graph));
        const ids = new Set([...this.graph.nodes, ...this.graph.edges].map(({ id }) => id));
        this.selection = this.selection.filter((id) => ids.has(id));
        for (const { path } of this.deps.drafts.all.filter(({ path }) => !ids.has(String(path[0])))) {
            this.deps.drafts.discard(path);
        }
        const opened = form && parseExactly(form);
        if (!this.selectedNode) {
            this.form = null;
        } else if (opened?.id === this.openedId) {
            this.form = markRaw(opened);
        }
    }

    /** Shows a state in which rows may have moved without the form's knowledge. */
    showOther(state) {
        if (state.revision !== this.state.revision) {
            const opened = state.form && parseExactly(state.form);
            const isSame = this.form && JSON.stringify(opened?.parameters) === JSON.stringify(this.form.parameters);
            this.deps.rows.forget({ except: isSame && this.form.id });
        }
        this.show(state);
    }

    /** Edits that wait were made on what somebody else has changed since, so they are given up. */
    showTheirs(state) {
        if (state.revision !== this.state.revision && (this.deps.outbox.abandon(STALE) || state.stale)) {
            this.refuse(STALE);
        }
        this.showOther(state);
    }

    refuse(reason) {
        this.deps.notification.add(reason, { type: "danger" });
        return reason;
    }

    call(method, ...args) {
        return this.deps.orm.silent.call("canvas", method, [[this.id], ...args]);
    }

    enqueue(work, details = {}) {
        const run = async () => {
            try {
                return await work();
            } catch (error) {
                if (error instanceof RPCError && error.exceptionName?.startsWith("odoo.exceptions")) {
                    return this.refuse(error.data.message);
                }
                throw error;
            }
        };
        return this.deps.outbox.add({ run, ...details });
    }

    load() {
        return this.enqueue(async () => {
            if (this.id) {
                this.showTheirs(await this.call("editor_state", this.openedId));
            }
        });
    }

    select(ids) {
        if (ids.length === 1 && ids[0] === this.selectedNode?.id && this.form) {
            return;
        }
        this.sendTyped();
        Object.assign(this, { selection: ids, form: null });
        return this.selectedNode && this.enqueue(() => this.fetchForm());
    }

    async fetchForm() {
        const id = this.openedId;
        if (!id || this.form) {
            return;
        }
        const form = parseExactly(await this.call("editor_form", id));
        if (form?.revision !== this.state.revision) {
            this.showTheirs(await this.call("editor_state", id));
        } else if (id === this.openedId) {
            this.form = markRaw(form);
        }
    }

    /** A node goes by the id of its record, which outlasts a new name. `select` names a new node to open. */
    edit(operations, { select, change } = {}) {
        const edit = { isEdit: true, operations, change, select, token: `${Date.now()}-${Math.random()}` };
        return this.enqueue(() => this.send(edit), edit);
    }

    /** One change in a node's form: see `RowKeys` for its `path`. */
    change(change) {
        return this.edit(null, { change });
    }

    /** What to send once the `earlier` changes are made, or null if the edit's row will be gone. */
    operationsOf({ operations, change }, earlier = []) {
        if (!change) {
            return operations;
        }
        const resolved = this.deps.rows.resolve(change.path, earlier);
        if (!resolved) {
            return null;
        }
        const [node, ...path] = resolved;
        return [{ action: "update_node", node, change: { ...change, path } }];
    }

    async send(edit) {
        const { change, select, token } = edit;
        this.id ||= await this.deps.store();
        if (!this.id) {
            return this.refuse(_t("The workflow could not be saved."));
        }
        const operations = this.operationsOf(edit);
        if (!operations) {
            // Two clicks on one bin ask for the same thing.
            return change.kind === "remove" ? undefined : this.refuse(_t("That row is no longer there."));
        }
        const state = await this.call("editor_apply", operations, this.state.revision, select ?? this.openedId, token);
        if (state.stale) {
            this.showTheirs(state);
            return STALE;
        }
        if (select) {
            this.sendTyped();
            this.selection = [String(state.nodes.find(({ name }) => name === select).id)];
        }
        if (change) {
            this.deps.rows.apply(change);
        }
        if (change?.kind === "remove") {
            this.deps.drafts.discardRefusedBelow(change.path);
        }
        if (state.undo) {
            this.undos.push(state.undo);
        }
        for (const remark of state.remarks || []) {
            this.deps.notification.add(remark, { type: "info" });
        }
        this.show(state);
    }

    /** Nodes stay where they were dropped while the server is told. */
    async move(places) {
        const { moves } = this.deps;
        places.forEach((place) => moves.set(place.id, place));
        this.show(this.state);
        try {
            await this.edit(places.map(({ id, x, y }) => ({ action: "move_node", node: Number(id), position: [x, y] })));
        } finally {
            places.filter((place) => moves.get(place.id) === place).forEach(({ id }) => moves.delete(id));
            this.show(this.state);
        }
    }

    undo() {
        const revert = async () => {
            const undo = this.undos.pop();
            if (!undo) {
                return;
            }
            const state = await this.call("editor_undo", undo, this.openedId).catch((error) => {
                if (error instanceof ConnectionLostError) {
                    this.undos.push(undo);
                }
                throw error;
            });
            if (state.revision === this.state.revision + 1) {
                this.showOther(state);
            } else {
                this.showTheirs(state);
            }
        };
        return this.enqueue(revert, { isEdit: true });
    }

    sendTyped() {
        return this.deps.drafts.sendAll();
    }

    /** Resolves to whether everything that was typed or is waiting has been saved. */
    async settle() {
        const { outbox, drafts, notification } = this.deps;
        const isSent = await outbox.settle(this.sendTyped());
        const [refused] = drafts.refused;
        if (refused) {
            notification.add(_t('"%s" is not saved. Correct it or discard it first.', refused.label), { type: "warning" });
        } else if (!isSent && outbox.isOffline) {
            notification.add(_t("Your edits are not saved yet, as the server cannot be reached."), { type: "warning" });
        }
        return isSent && !refused;
    }

    /** For a page that is closing. Tells whether the browser has taken over all that is not saved. */
    sendUrgently() {
        this.sendTyped();
        const { outbox, drafts } = this.deps;
        if (drafts.refused.length) {
            return false;
        }
        if (!outbox.edits.length) {
            return true;
        }
        const edits = outbox.edits.map((edit, index, all) => {
            const earlier = all.slice(0, index).flatMap(({ change }) => change || []);
            return [edit.token, this.operationsOf(edit, earlier)];
        });
        if (!this.id || outbox.isOffline || !browser.navigator.onLine || edits.some(([, operations]) => !operations)) {
            return false;
        }
        const [model, method] = ["canvas", "editor_apply_rest"];
        const params = { model, method, args: [[this.id], edits, this.state.revision], kwargs: { context: user.context } };
        const body = new Blob([JSON.stringify({ jsonrpc: "2.0", method: "call", params })], { type: "application/json" });
        return browser.navigator.sendBeacon(`/web/dataset/call_kw/${model}/${method}`, body);
    }
}
