import { browser } from "@web/core/browser/browser";
import { _t } from "@web/core/l10n/translation";
import { ConnectionLostError, rpcBus } from "@web/core/network/rpc";
import { deepCopy, deepEqual, pick } from "@web/core/utils/objects";
import { SearchBar } from "./search_bar";

const LOAD_TIMEOUT_MS = 30_000;
const POLL_MS = 20;

/** The view cannot do what was asked. The message is for the user. */
export class SteeringError extends Error {}

/** The open view of several records. Each change resolves once the view has loaded it. */
export class OpenView {
    constructor(action, screen) {
        this.action = action;
        this.screen = screen;
        this.actionId = action.currentController.action.jsId;
    }

    /** The browser's Back button works even while the page is blocked. */
    get controller() {
        const controller = this.action.currentController;
        if (controller?.action.jsId !== this.actionId || !controller.view.multiRecord) {
            throw new SteeringError(_t("You left the view before it was ready."));
        }
        return controller;
    }

    get component() {
        return this.controller && this.screen.view;
    }

    get type() {
        return this.controller.view.type;
    }

    get model() {
        return this.component.model;
    }

    get searchBar() {
        return new SearchBar(this.component.env.searchModel);
    }

    get shown() {
        return this.controller && this.screen.read();
    }

    /** Equal as long as nobody changes the view. */
    get looks() {
        const shown = pick(this.shown, "view_type", "search_domain", "facets", "group_by", "measures");
        return JSON.stringify([this.actionId, shown, this.model.root?.orderBy]);
    }

    get state() {
        const { root, metaData } = this.model;
        const chart = this.type === "graph" ? { measure: metaData.measure, order: metaData.order } : null;
        const pivot = this.type === "pivot" ? { measures: metaData.activeMeasures, rows: metaData.fullRowGroupBys } : null;
        return deepCopy({ type: this.type, search: this.searchBar.state, orderBy: root?.orderBy, chart, pivot });
    }

    async restore({ type, search, orderBy, chart, pivot }) {
        await this.switchTo(type);
        await this.search((bar) => bar.restore(search));
        if (chart) {
            await this.model.updateMetaData(chart);
        } else if (pivot) {
            await this.setPivotRows(pivot.rows);
            await this.setPivotMeasures(pivot.measures);
        } else if (orderBy && !deepEqual(orderBy, this.model.root.orderBy)) {
            await this.model.root.load({ orderBy });
        }
    }

    has(type) {
        return this.controller.views.some((view) => view.type === type && view.multiRecord);
    }

    async switchTo(type) {
        if (type !== this.type) {
            await this.action.switchView(type);
            await this.loading(() => this.type === type && this.component?.model?.isReady);
        }
    }

    async search(change) {
        const view = this.component;
        const { model, props } = view;
        // Most views draw themselves at once, and tell later that they have loaded. The others wait to be drawn.
        let isLoaded = !("useSampleModel" in model);
        const onUpdate = () => (isLoaded ||= view.props !== props);
        model.bus.addEventListener("update", onUpdate);
        try {
            const bar = this.searchBar;
            await bar.batch(() => change(bar));
            await this.loading(() => isLoaded && view.props !== props);
        } finally {
            model.bus.removeEventListener("update", onUpdate);
        }
    }

    /** A view tells nobody that its load has failed, and the page is blocked meanwhile. So this listens for a lost connection. */
    async loading(isDone) {
        const deadline = Date.now() + LOAD_TIMEOUT_MS;
        let isLost = false;
        const onResponse = ({ detail }) => (isLost ||= detail.error instanceof ConnectionLostError);
        rpcBus.addEventListener("RPC:RESPONSE", onResponse);
        try {
            while (this.controller && !isDone()) {
                if (isLost || Date.now() > deadline) {
                    throw new SteeringError(_t("The view did not load."));
                }
                await new Promise((resolve) => browser.setTimeout(resolve, POLL_MS));
            }
        } finally {
            rpcBus.removeEventListener("RPC:RESPONSE", onResponse);
        }
    }

    /** These two tell whether the view could. */
    async measure(name) {
        if (!this.model.metaData?.measures?.[name]) {
            return false;
        }
        await (this.type === "pivot" ? this.setPivotMeasures([name]) : this.model.updateMetaData({ measure: name }));
        return true;
    }

    async sort(orderBy) {
        const { root, metaData } = this.model;
        if (this.type === "graph" && metaData.mode !== "pie" && orderBy[0].name === metaData.measure) {
            await this.model.updateMetaData({ order: orderBy[0].asc ? "ASC" : "DESC" });
            return true;
        }
        if (!["list", "kanban"].includes(this.type)) {
            return false;
        }
        await root.load({ orderBy: deepCopy(orderBy), offset: 0 });
        return deepEqual(this.model.root.orderBy, orderBy);
    }

    /** A pivot keeps its rows when their facet goes. It takes others from the context, as from a favourite. */
    async setPivotRows(rows) {
        const { model } = this;
        const { searchParams } = model;
        if (!deepEqual(rows, model.metaData.fullRowGroupBys)) {
            await model.load({ ...searchParams, groupBy: [], context: { ...searchParams.context, pivot_row_groupby: rows } });
            model.searchParams = searchParams;
            model.notify();
        }
    }

    async setPivotMeasures(names) {
        const active = [...this.model.metaData.activeMeasures];
        const added = names.filter((name) => !active.includes(name));
        for (const name of [...added, ...active.filter((name) => !names.includes(name))]) {
            await this.model.toggleMeasure(name);
        }
    }
}
