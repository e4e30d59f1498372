import { registry } from "@web/core/registry";
import { ask, openPanel } from "./sam_steps";

const tours = registry.category("web_tour.tours");
const click = (trigger) => ({ trigger, run: "click" });

/** The rows that Odoo itself says it shows: the pager, or the sum over the groups. */
function shownRows() {
    // A folded column that is empty shows no number.
    const count = (node) => Number(node.textContent.match(/(\d+)\)?\s*$/)?.[1] ?? 0);
    const numbers = (selector) => [...document.querySelectorAll(`.o_action ${selector}`)].map(count);
    if (document.querySelector(".o_view_sample_data")) {
        return 0;
    }
    if (document.querySelector(".o_kanban_grouped")) {
        const cards = document.querySelectorAll(".o_kanban_record:not(.o_kanban_ghost)").length;
        return numbers(".o_column_folded .o_column_title").reduce((sum, rows) => sum + rows, cards);
    }
    const groups = numbers(".o_group_name");
    return groups.length ? groups.reduce((sum, rows) => sum + rows) : numbers(".o_pager_limit")[0] || 0;
}

let previous;

/** The scripted model answers with the total that a tool finds in the scope that the question names. */
function agree(content, { differs = false } = {}) {
    const compare = (selector, pattern) => ({
        content: `${content}: ${selector} equals the pager`,
        trigger: selector,
        async run({ waitUntil, queryOne }) {
            const read = () => Number(queryOne(selector).textContent.match(pattern)?.[1]);
            await waitUntil(() => read() === shownRows() && !(differs && read() === previous), { timeout: 9000 });
        },
    });
    return [
        compare(".o_sam_chip span", /· (\d+) row/),
        ...ask("screen"),
        compare(".o_sam_exchange:last .o_sam_answer", /(\d+)/),
        { trigger: "body", run: () => void (previous = shownRows()) },
    ];
}

function openAction(action) {
    return { trigger: "body", run: () => odoo.__WOWL_DEBUG__.root.env.services.action.doAction(action, { clearBreadcrumbs: true }) };
}

tours.add("sam_screens", {
    steps: () => [
        { trigger: ".o_data_row" },
        ...openPanel(),
        ...agree("a list with its default filter"),
        click(".o_data_row:eq(0) .o_list_record_selector input"),
        click(".o_data_row:eq(2) .o_list_record_selector input"),
        { trigger: ".o_sam_chip:contains(2 ticked)" },
        ...ask("selection"),
        { trigger: ".o_sam_exchange:last .o_sam_answer:text(2)" },
        click(".o_unselect_all"),
        click(".o_facet_remove"),
        ...agree("the facet removed", { differs: true }),
        click(".o_searchview_dropdown_toggler"),
        click(".o_group_by_menu .o_menu_item:contains(Customer)"),
        { trigger: ".o_group_header" },
        ...agree("a grouped list"),
        click(".o_switch_view.o_kanban"),
        { trigger: ".o_kanban_grouped" },
        ...agree("a grouped kanban"),
        openAction("hr.open_view_employee_list_my"),
        { trigger: ".o_search_panel" },
        ...agree("a kanban", { differs: true }),
        click(".o_search_panel_category_value header:contains(Management)"),
        click(".o_search_panel_category_value header:contains(Sales)"),
        ...agree("a side-panel choice", { differs: true }),
        openAction("project.open_view_project_all"),
        click(".o_kanban_record:contains(Office Design)"),
        { trigger: ".o_kanban_grouped .o_kanban_record" },
        ...agree("a task board", { differs: true }),
    ],
});

tours.add("sam_sample_rows", {
    steps: () => [{ trigger: ".o_view_sample_data .o_data_row" }, ...openPanel(), ...agree("an empty list with sample rows")],
});

tours.add("sam_companies", {
    steps: () => [
        { trigger: ".o_data_row" },
        ...openPanel(),
        ...agree("two companies"),
        click("thead .o_list_record_selector input"),
        click(".o_select_domain"),
        { trigger: ".o_sam_chip:contains(18 rows · 18 ticked)" },
        ...ask("selection"),
        { trigger: ".o_sam_exchange:last .o_sam_answer:text(18)" },
    ],
});

tours.add("sam_wizard_and_chart", {
    steps: () => [
        { trigger: ".o-mail-Form-chatter.o-aside" },
        ...openPanel(),
        { content: "the chatter leaves its room to the sheet", trigger: ".o-mail-Form-chatter:not(.o-aside)" },
        click("button:contains(Create Invoice)"),
        { trigger: "body:has(.modal) .modal" },
        { trigger: "body:has(.o_sam_chip:contains(Sales Advance Payment Invoice)) .modal .btn-close", run: "click" },
        openAction("sale.action_order_report_all"),
        { trigger: ".o_graph_view" },
        { trigger: ".o_sam_chip:contains(Sales Analysis)" },
        ...ask("screen"),
    ],
});
