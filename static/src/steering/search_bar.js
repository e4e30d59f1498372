import { Domain } from "@web/core/domain";
import { domainFromTree } from "@web/core/tree_editor/domain_from_tree";
import { deepCopy, omit } from "@web/core/utils/objects";

const GROUP_TYPES = ["groupBy", "dateGroupBy"];
const CHART_KEY = /^(graph|pivot)_/;

/** The facets and the side panel of one view, changed as its own menus would change them. */
export class SearchBar {
    constructor(searchModel) {
        this.model = searchModel;
    }

    get rows() {
        return { domain: this.model.domain, context: this.model.context };
    }

    /** Those of the action, which no facet can widen. */
    get actionRows() {
        return { domain: new Domain(this.model.globalDomain).toList(this.model.domainEvalContext), context: this.model.globalContext };
    }

    /** Null in a view that has no side panel. */
    get panelDomain() {
        return this.model.display.searchPanel ? this.model._getSearchPanelDomain().toList(this.model.domainEvalContext) : null;
    }

    get state() {
        const { query, defaultGroupBy, orderByCount } = this.model;
        const sections = this.model.getSections().map(({ id, activeValueId, values }) => {
            const checked = [...values.values()].filter((value) => value.checked);
            return { id, activeValueId, checked };
        });
        return deepCopy({ query, defaultGroupBy, orderByCount, sections });
    }

    restore({ query, defaultGroupBy, orderByCount, sections }) {
        // A favourite may have been deleted since.
        const known = query.filter(({ searchItemId }) => searchItemId in this.model.searchItems);
        Object.assign(this.model, { query: deepCopy(known), defaultGroupBy, orderByCount });
        for (const { id, activeValueId, checked } of sections) {
            const section = this.model.sections.get(id);
            section.activeValueId = activeValueId;
            // The panel forgets a ticked value that no row had any more.
            checked.filter((value) => !section.values.has(value.id)).forEach((value) => section.values.set(value.id, { ...value }));
            section.values.forEach((value) => (value.checked = checked.some((one) => one.id === value.id)));
        }
    }

    /** Makes the view load once for all that `change` does. */
    batch(change) {
        this.model.blockNotification = true;
        try {
            change();
        } finally {
            this.model.blockNotification = false;
        }
        return this.model._notify();
    }

    clearFilters() {
        this.dissolveFavorite();
        this.deactivate(({ type }) => !GROUP_TYPES.includes(type));
        this.clearPanel();
    }

    clearPanel() {
        this.model.clearSections([...this.model.sections.keys()]);
    }

    deactivate(predicate) {
        for (const { groupId } of this.activeItems.filter(predicate)) {
            this.model.deactivateGroup(groupId);
        }
    }

    /** With the invisible ones, which `getSearchItems` leaves out. */
    get activeItems() {
        return this.model.query.map(({ searchItemId }) => this.model.searchItems[searchItemId]);
    }

    /** A favourite's own groups, order and measure would win. So it becomes a filter of its name, and its groups. */
    dissolveFavorite() {
        const favorite = this.activeItems.find(({ type }) => type === "favorite");
        if (!favorite) {
            return;
        }
        const groups = this.model._getGroupBy({ fallbackOnDefault: false });
        const { description, domain, context } = favorite;
        this.model.deactivateGroup(favorite.groupId);
        const chartKeys = Object.keys(context).filter((key) => CHART_KEY.test(key));
        this.model.createNewFilters([{ description, domain, context: omit(context, ...chartKeys), invisible: "True" }]);
        if (groups.length) {
            this.groupBy(groups);
        }
    }

    addFilter({ label, domain, moving, context }) {
        const wanted = moving && this.meaningOf(moving) ? moving : domain;
        const isEqual = (item) => item.type === "filter" && !item.context && this.meaningOf(item.domain) === this.meaningOf(wanted);
        // Filters of one group are joined by "or", so one that has an active neighbour would widen the view.
        const isAlone = (item) => this.activeItems.every(({ id, groupId }) => id === item.id || groupId !== item.groupId);
        const fits = (item) => !context && isEqual(item) && isAlone(item);
        if (this.activeItems.some(fits)) {
            return;
        }
        const [own] = this.model.getSearchItems(fits);
        if (own) {
            this.model.toggleSearchItem(own.id);
        } else {
            this.model.createNewFilters([{ description: label, domain: new Domain(wanted).toString(), context, invisible: "True" }]);
        }
    }

    /** Equal for two domains that differ only in spelling. Null for one that the browser cannot evaluate. */
    meaningOf(domain) {
        try {
            const terms = new Domain(domain || []).toList(this.model.domainEvalContext).map(spelledOut);
            const isConjunction = !terms.some((term) => term === "|" || term === "!");
            return JSON.stringify(isConjunction ? terms.filter(Array.isArray).sort() : terms);
        } catch {
            return null;
        }
    }

    groupBy(specs) {
        this.deactivate(({ type }) => GROUP_TYPES.includes(type));
        if (!specs.length && this.model.env.config.viewType !== "kanban") {
            delete this.model.defaultGroupBy;
        }
        for (const [fieldName, interval] of specs.map((spec) => spec.split(":"))) {
            const [own] = this.model.getSearchItems((item) => GROUP_TYPES.includes(item.type) && item.fieldName === fieldName);
            if (own?.type === "dateGroupBy") {
                this.model.toggleDateGroupBy(own.id, interval);
            } else if (own) {
                this.model.toggleSearchItem(own.id);
            } else if (fieldName in this.model.searchViewFields) {
                // A property is not, until the menu has listed it.
                this.model.createNewGroupBy(fieldName, { interval });
            }
        }
    }

    /** A domain that came with no labels, as the facets that Odoo's "Custom Filter" would make of it. */
    async facetsFor(domain) {
        const { resModel, treeProcessor } = this.model;
        const tree = await treeProcessor.treeFromDomain(resModel, domain, true);
        const isConjunction = tree.type === "connector" && tree.value === "&" && !tree.negate;
        const describe = async (part) => ({
            label: await treeProcessor.getDomainTreeDescription(resModel, part),
            domain: domainFromTree(part),
        });
        return Promise.all((isConjunction ? tree.children : [tree]).map(describe));
    }
}

function spelledOut(term) {
    if (!Array.isArray(term)) {
        return term;
    }
    const [path, operator, value] = term;
    const listOperator = { "=": "in", "!=": "not in", in: "in", "not in": "not in" }[operator];
    return listOperator ? [path, listOperator, [value].flat().sort()] : term;
}
