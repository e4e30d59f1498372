import { browser } from "@web/core/browser/browser";
import { user } from "@web/core/user";
import { calendarDomain } from "./calendar";
import { readUnsaved } from "./unsaved";
import { dialogRecords, dialogView, mainView } from "./view_registry";

/** Reads where the user stands from the web client's own state. It makes no request. */
export class ScreenReader {
    constructor({ action, menu }) {
        this.action = action;
        this.menu = menu;
    }

    get view() {
        const controller = this.action.currentController;
        return controller?.view && mainView(controller.props.resModel);
    }

    /** The record of the open form, if any. */
    get record() {
        return this.action.currentController?.view?.type === "form" ? this.view?.model?.root : undefined;
    }

    /** The row being edited in a list, if any. */
    get editedRow() {
        return this.view?.model?.root?.editedRecord;
    }

    /** Whether a dialog is open, or a kanban's form for a new card or column. */
    get hasOpenEntry() {
        return Boolean(document.querySelector(".o_dialog, .o_kanban_quick_create, .o_quick_create_unfolded input:not(:placeholder-shown)"));
    }

    /** Changes when rows are added or removed, though the filter stays. */
    get rowCount() {
        const root = this.view?.model?.root;
        return root?.recordCount ?? root?.count;
    }

    /** The design's `context_data`, less the unsaved edits. */
    read() {
        const controller = this.action.currentController;
        const common = {
            menu_id: this.menu.getCurrentApp()?.id,
            action_id: controller?.action.id,
            allowed_company_ids: user.activeCompanies.map((company) => company.id),
            dialog_model: dialogView()?.props.resModel,
        };
        const view = this.view;
        if (!view) {
            return { ...common, url: browser.location.href };
        }
        const place = { ...common, model: view.props.resModel, view_type: controller.view.type, title: controller.action.name };
        if (place.view_type === "form") {
            return { ...place, record_id: this.record?.resId || undefined };
        }
        return { ...place, ...readSearch(view), ...readSelection(view.model?.root) };
    }

    /** The edits of the form that `contextData` is about, if it is the open one. */
    async readUnsaved({ model, record_id }) {
        const record = this.record;
        if (record && record.resModel === model && (record.resId || null) === (record_id || null)) {
            return readUnsaved(record, this.view.archInfo);
        }
    }

    /** A line's dialog is no view, and does not tell whether it was edited. */
    async hasEditsInDialog() {
        const forms = document.querySelectorAll(".o_dialog .o_form_view").length;
        const records = dialogRecords();
        const areDirty = await Promise.all(records.map((record) => record.isDirty()));
        return forms > records.length || areDirty.includes(true);
    }
}

function readSearch({ env: { searchModel }, model, state }) {
    const { measure, activeMeasures, groupBy, fullRowGroupBys, fullColGroupBys } = model?.metaData || {};
    const chartGroups = fullRowGroupBys ? [...fullRowGroupBys, ...fullColGroupBys] : groupBy?.map((group) => group.spec);
    return {
        search_domain: loadedDomain(model, state) || searchModel.domain,
        view_context: searchModel.context,
        facets: searchModel.facets.filter(({ type }) => type !== "groupBy").map(describeFacet),
        group_by: chartGroups || model?.root?.groupBy || searchModel.groupBy,
        measures: activeMeasures || (measure ? [measure] : []),
    };
}

/** A view's model may add to the search bar's domain: a task board hides sub-tasks, a calendar other weeks. */
function loadedDomain(model, state) {
    if (model?.computeDomain && model.data?.range) {
        return calendarDomain(model, state?.isWeekendVisible ?? true);
    }
    return model?.root?.domain || model?.searchParams?.domain || model?.config?.domain;
}

function describeFacet({ title, values, separator }) {
    const text = values.join(` ${separator} `);
    return title ? `${title}: ${text}` : text;
}

function readSelection(root) {
    if (!root?.selection || root.model.useSampleModel) {
        return {};
    }
    return { selected_ids: root.selection.map((record) => record.resId), all_selected: root.isDomainSelected };
}
