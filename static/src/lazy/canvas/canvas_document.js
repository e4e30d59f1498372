import { markRaw, reactive } from "@odoo/owl";
import { browser } from "@web/core/browser/browser";
import { _t } from "@web/core/l10n/translation";
import { ConnectionLostError, RPCError } from "@web/core/network/rpc";
import { user } from "@web/core/user";
import { Outbox } from "./outbox";
import { RowKeys } from "./row_keys";
import { nodeId, toGraph } from "./shapes";

// A canvas that is not stored yet. It will start at revision 1.
const EMPTY = { revision: 1, editable: true, nodes: [], links: [], issues: [], looks: {}, lastRun: {} };
const NODE_KEYS = ["node", "from_node", "to_node"];

function afterRenames(name, operations) {
    const follow = (name, operation) => (operation.node === name && operation.name ? operation.name : name);
    return operations.reduce(follow, name);
}

/**
 * The canvas as the server last described it. Each edit names the revision on screen, so the server
 * refuses one that would overwrite somebody else's. A refusal also ends the edits that wait behind it.
 */
export class CanvasDocument {
    selection = [];
    form = null;
    panelKey = 0; // changes with the selection, and not when the selected node is renamed
    undos = [];
    saving = { status: "saved" }; // or waiting, offline, refused

    /** `store()` resolves to the canvas's id, and creates its record if there is none yet. */
    constructor(id, { orm, notification, store }) {
        const self = reactive(this);
        this.id = id;
        this.deps = markRaw({
            orm,
            notification,
            store,
            outbox: new Outbox(() => self.showStatus()),
            rows: new RowKeys(),
            moves: new Map(),
            inputs: new Set(), // of the form, which may hold text that is not sent yet
            isRefused: false,
        });
        this.show(EMPTY);
        return self;
    }

    get selectedNode() {
        return this.selection.length === 1 ? this.graph.byId.get(this.selection[0]) : undefined;
    }

    showStatus() {
        const { outbox, isRefused } = this.deps;
        if (outbox.edits.length) {
            this.saving.status = outbox.isOffline ? "offline" : "waiting";
        } else {
            this.saving.status = isRefused ? "refused" : "saved";
        }
    }

    show(state) {
        this.state = markRaw(state);
        this.graph = markRaw(toGraph(state, this.deps.moves, this.graph));
        const ids = new Set([...this.graph.nodes, ...this.graph.edges].map(({ id }) => id));
        this.selection = this.selection.filter((id) => ids.has(id));
        if (!this.selectedNode) {
            this.form = null;
        } else if (state.form?.name === this.selectedNode.label) {
            this.form = markRaw(state.form);
        }
        delete state.form;
    }

    /** Shows a state that the waiting edits did not start from, unless it is the same revision. */
    showOther(state) {
        if (state.revision !== this.state.revision) {
            if (JSON.stringify(state.form?.parameters) !== JSON.stringify(this.form?.parameters)) {
                this.deps.rows.forget();
            }
            if (this.deps.outbox.abandon() || state.stale) {
                this.refuse(_t("The workflow was changed elsewhere, so your edit was not applied. This is its current state."));
            }
        }
        this.show(state);
    }

    refuse(message) {
        this.deps.isRefused = true;
        this.deps.notification.add(message, { type: "danger" });
    }

    call(method, ...args) {
        return this.deps.orm.silent.call("canvas", method, [[this.id], ...args]);
    }

    /** Resolves to whether the server did what was asked. */
    enqueue(work, details = {}) {
        const run = async () => {
            try {
                return (await work()) !== false;
            } catch (error) {
                if (error instanceof ConnectionLostError) {
                    throw error;
                }
                this.deps.isRefused = true;
                const dropped = this.deps.outbox.abandon();
                if (!(error instanceof RPCError) || !error.exceptionName?.startsWith("odoo.exceptions")) {
                    throw error;
                }
                const rest = dropped ? _t("The edits after it were not applied either.") : "";
                this.refuse(`${error.data.message} ${rest}`);
                return false;
            }
        };
        return this.deps.outbox.add({ run, ...details });
    }

    load() {
        return this.enqueue(async () => {
            if (this.id) {
                this.showOther(await this.call("editor_state", this.selectedNode?.label));
            }
        });
    }

    select(ids) {
        if (ids.length === 1 && ids[0] === this.selectedNode?.id && this.form) {
            return;
        }
        this.sendTyped();
        Object.assign(this, { selection: ids, form: null, panelKey: this.panelKey + 1 });
        return this.selectedNode && this.enqueue(() => this.fetchForm());
    }

    async fetchForm() {
        const name = this.selectedNode?.label;
        const form = name && !this.form && (await this.call("editor_form", name));
        if (form?.revision === this.state.revision && name === this.selectedNode?.label) {
            this.form = markRaw(form);
        } else if (name && !this.form) {
            this.showOther(await this.call("editor_state", name));
        }
    }

    /** Nodes go by the names on screen. `select` names the node to open afterwards. */
    edit(operations, { select, change } = {}) {
        const earlier = this.deps.outbox.edits.flatMap((edit) => edit.operations || []);
        for (const operation of operations) {
            for (const key of NODE_KEYS.filter((key) => key in operation)) {
                operation[key] = afterRenames(operation[key], earlier);
            }
        }
        const edit = { isEdit: true, operations, change, select, token: `${Date.now()}-${Math.random()}` };
        this.deps.isRefused = false;
        return this.enqueue(() => this.send(edit), edit);
    }

    async send({ operations, change, select, token }) {
        this.id ||= await this.deps.store();
        if (!this.id) {
            this.deps.outbox.abandon();
            this.deps.isRefused = true;
            return false;
        }
        const opened = select ?? afterRenames(this.selectedNode?.label, operations);
        const state = await this.call("editor_apply", operations, this.state.revision, opened, token);
        if (state.stale) {
            this.showOther(state);
            return false;
        }
        if (select) {
            Object.assign(this, { selection: [nodeId(select)], panelKey: this.panelKey + 1 });
        } else if (this.selectedNode) {
            this.selection = [nodeId(afterRenames(this.selectedNode.label, operations))];
        }
        if (change) {
            this.deps.rows.apply(change);
        }
        if (state.undo) {
            this.undos.push(markRaw(state.undo));
        }
        for (const remark of state.remarks || []) {
            this.deps.notification.add(remark, { type: "info" });
        }
        this.show(state);
    }

    /** One change in the open form: see `RowKeys` for its `path`. */
    change(node, change) {
        const waiting = this.deps.outbox.edits.map((edit) => edit.change).filter(Boolean);
        const path = this.deps.rows.resolve(change.path, waiting);
        return Boolean(path) && this.edit([{ action: "update_node", node, change: { ...change, path } }], { change });
    }

    /** Nodes stay where they were dropped while the server is told. */
    async move(places) {
        const { moves } = this.deps;
        const byKey = new Map(places.map((place) => [this.graph.byId.get(place.id).key, place]));
        byKey.forEach((place, key) => moves.set(key, place));
        this.show(this.state);
        const operations = places.map(({ id, x, y }) => ({
            action: "move_node",
            node: this.graph.byId.get(id).label,
            position: [x, y],
        }));
        try {
            await this.edit(operations);
        } finally {
            for (const [key, place] of byKey) {
                if (moves.get(key) === place) {
                    moves.delete(key);
                }
            }
            this.show(this.state);
        }
    }

    undo() {
        const revert = async () => {
            const undo = this.undos.at(-1);
            if (undo) {
                const state = await this.call("editor_undo", undo, this.selectedNode?.label).catch((error) => {
                    if (error instanceof RPCError) {
                        this.undos.pop();
                    }
                    throw error;
                });
                this.undos.pop();
                this.deps.isRefused = false;
                this.showOther(state);
            }
        };
        return this.enqueue(revert);
    }

    sendTyped() {
        this.deps.inputs.forEach((input) => input.commit());
    }

    /** Resolves to whether everything that was typed or is waiting has been saved. */
    async settle() {
        this.sendTyped();
        const { outbox, notification } = this.deps;
        const isSaved = !outbox.edits.length || (await outbox.settle());
        if (!isSaved && outbox.isOffline) {
            notification.add(_t("Your edits are not saved yet, as the server cannot be reached."), { type: "warning" });
        }
        return isSaved;
    }

    /** For a page that is closing. Tells whether the browser has taken over all that waits. */
    sendUrgently() {
        this.sendTyped();
        const { outbox } = this.deps;
        if (!outbox.edits.length) {
            return true;
        }
        if (!this.id || outbox.isOffline || !browser.navigator.onLine) {
            return false;
        }
        const edits = outbox.edits.map(({ token, operations }) => [token, operations]);
        const [model, method] = ["canvas", "editor_apply_rest"];
        const params = { model, method, args: [[this.id], edits, this.state.revision], kwargs: { context: user.context } };
        const body = new Blob([JSON.stringify({ jsonrpc: "2.0", method: "call", params })], { type: "application/json" });
        return browser.navigator.sendBeacon(`/web/dataset/call_kw/${model}/${method}`, body);
    }
}
