import { onMounted, onWillUnmount } from "@odoo/owl";
import { patch } from "@web/core/utils/patch";
import { WithSearch } from "@web/search/with_search/with_search";
import { Layout } from "@web/search/layout";

/**
 * The components of the views on screen, oldest first. Every view has a WithSearch; most have a
 * Layout inside their controller, which is the only one to know what its model really loaded.
 */
const mounted = new Set();

function track(Class, getComponent) {
    patch(Class.prototype, {
        setup() {
            super.setup(...arguments);
            const component = getComponent(this);
            if (component?.props.resModel) {
                onMounted(() => mounted.add(component));
                onWillUnmount(() => mounted.delete(component));
            }
        },
    });
}

track(WithSearch, (component) => component);
// Through Layout, so that views of other addons, and those in lazy bundles, need no patch of their own.
track(Layout, (layout) => layout.__owl__.parent?.component);

/** The main view's controller, or else its WithSearch. */
export function mainView(resModel) {
    const views = [...mounted].filter((view) => !view.env.inDialog && view.props.resModel === resModel);
    return views.findLast((view) => view.model) || views.at(-1);
}

export function dialogView() {
    return [...mounted].findLast((view) => view.env.inDialog);
}

/** The records of the forms in dialogs. */
export function dialogRecords() {
    const roots = [...mounted].filter((view) => view.env.inDialog).map((view) => view.model?.root);
    return roots.filter((root) => root?.isDirty);
}
