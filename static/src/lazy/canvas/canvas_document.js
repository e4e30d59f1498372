import { markRaw } from "@odoo/owl";
import { _t } from "@web/core/l10n/translation";
import { RPCError } from "@web/core/network/rpc";
import { Mutex } from "@web/core/utils/concurrency";
import { toGraph } from "./shapes";

const EMPTY = { revision: 0, nodes: [], links: [], issues: [], looks: {}, lastRun: {} };

/**
 * The canvas as the server last described it. Calls run one at a time, and each edit names the
 * revision on screen, so the server refuses one that would overwrite somebody else's.
 */
export class CanvasDocument {
    selection = [];
    form = null;
    undos = [];

    constructor(id, { orm, notification }) {
        this.id = id;
        this.services = markRaw({ orm, notification, mutex: new Mutex(), moves: new Map() });
        this.show(EMPTY);
    }

    get selectedNode() {
        return this.selection.length === 1 ? this.graph.byId.get(this.selection[0]) : undefined;
    }

    show(state) {
        this.state = markRaw(state);
        this.graph = markRaw(toGraph(state, this.services.moves));
        const ids = new Set([...this.graph.nodes, ...this.graph.edges].map(({ id }) => id));
        this.selection = this.selection.filter((id) => ids.has(id));
    }

    call(method, ...args) {
        return this.services.orm.silent.call("canvas", method, [[this.id], ...args]);
    }

    /** Resolves to whether the server did what was asked. */
    run(task) {
        return this.services.mutex.exec(async () => {
            try {
                const state = await task();
                this.show(state);
                await this.fetchForm();
                return !state.stale;
            } catch (error) {
                this.show(this.state);
                if (!(error instanceof RPCError) || !error.exceptionName?.startsWith("odoo.exceptions")) {
                    throw error;
                }
                this.services.notification.add(error.data.message, { type: "danger" });
                return false;
            }
        });
    }

    async fetchForm() {
        const node = this.selectedNode;
        const form = node && (await this.call("editor_form", node.label));
        this.form = form ? markRaw(form) : null;
    }

    load() {
        return this.run(() => this.call("editor_state"));
    }

    select(ids) {
        this.selection = ids;
        return this.services.mutex.exec(() => this.fetchForm());
    }

    /** `operations` may be a function, to be built once earlier edits are in. */
    edit(operations, then) {
        return this.run(async () => {
            const batch = typeof operations === "function" ? operations() : operations;
            const state = await this.call("editor_apply", batch, this.state.revision);
            if (state.stale) {
                const text = _t("The workflow was changed elsewhere, so your edit was not applied. This is its current state.");
                this.services.notification.add(text, { type: "warning" });
            } else if (state.undo) {
                this.undos.push(markRaw(state.undo));
                then?.(state);
            }
            return state;
        });
    }

    /** Nodes stay where they were dropped while the server is told. */
    async move(places) {
        const { moves } = this.services;
        places.forEach((place) => moves.set(place.id, place));
        this.show(this.state);
        const operations = places.map(({ id, x, y }) => ({
            action: "move_node",
            node: this.graph.byId.get(id).label,
            position: [x, y],
        }));
        const isApplied = await this.edit(operations);
        for (const { id } of places.filter((place) => moves.get(place.id) === place)) {
            moves.delete(id);
        }
        if (!isApplied) {
            this.show(this.state);
        }
    }

    undo() {
        return this.run(() => (this.undos.length ? this.call("editor_undo", this.undos.pop()) : this.state));
    }
}
