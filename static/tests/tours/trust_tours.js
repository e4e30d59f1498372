import { Threads } from "@ai_sam_base/chat/threads";
import { browser } from "@web/core/browser/browser";
import { registry } from "@web/core/registry";
import { patch } from "@web/core/utils/patch";
import { ask, chip, openPanel, send } from "./sam_steps";

const tours = registry.category("web_tour.tours");
const click = (trigger) => ({ trigger, run: "click" });
const type = (trigger, text) => ({ trigger, run: (helpers) => helpers.edit(text) });
const last = (state) => ({ trigger: `.o_sam_exchange:last[data-state=${state}]` });
const reload = () => ({ trigger: "body", run: () => location.reload(), expectUnloadPage: true });
const services = () => odoo.__WOWL_DEBUG__.root.env.services;
const cell = (row, name) => `.o_field_widget[name=order_line] .o_data_row:eq(${row}) [name=${name}]`;
const editLine = (row, name, value) => [
    click(cell(row, name)),
    { trigger: `${cell(row, name)} input`, run: `edit ${value}` },
];

function until(content, test) {
    return { content, trigger: "body", run: ({ waitUntil }) => waitUntil(test, { timeout: 9000 }) };
}

const focusIsOn = (selector) => until(`The focus is on ${selector}`, () => document.activeElement.matches(selector));

/** Tours refuse to click beside a dialog. */
const press = (selector) => ({ content: `Press ${selector}`, trigger: "body", run: () => document.querySelector(selector).click() });

function reachable(selector) {
    return until(`Nothing covers ${selector}`, () => {
        const elements = [...document.querySelectorAll(selector)];
        const isOnTop = (element) => {
            const { right, top, height } = element.getBoundingClientRect();
            return element.contains(document.elementFromPoint(right - 4, top + height / 2));
        };
        return elements.length && elements.every(isOnTop);
    });
}

tours.add("sam_order_edits", {
    steps: () => [
        ...openPanel(),
        ...editLine(0, "price_unit", 222),
        ...ask("What is the total?"),
        last("failed"),
        ...editLine(0, "price_unit", 333),
        ...editLine(1, "product_uom_qty", 5),
        ...editLine(2, "product_uom_qty", 2),
        click(".o_field_widget[name=order_line] a:contains(Add a product)"),
        { trigger: `${cell(3, "product_template_id")} input`, run: "edit Zeta Die" },
        click(".o-autocomplete--dropdown-item:contains(Zeta Die):not(:contains(Create))"),
        { trigger: ".o_field_widget[name=tax_totals]:contains(1,133.00)" },
        click(".o_sam_retry"),
        last("done"),
        focusIsOn(".o_sam_input"),
        {
            content: "An administrator excludes the price",
            trigger: "body",
            async run() {
                const [field] = await services().orm.searchRead(
                    "ir.model.fields",
                    [
                        ["model", "=", "sale.order.line"],
                        ["name", "=", "price_unit"],
                    ],
                    ["model_id"]
                );
                await services().orm.create("ai.exclusion", [{ model_id: field.model_id[0], field_id: field.id }]);
            },
        },
        ...ask("And now?"),
        click(".o_form_button_cancel"),
        { trigger: ".o_form_saved" },
    ],
});

let otherTab;

tours.add("sam_nothing_lost", {
    steps: () => [
        { trigger: ".o_searchview_input", run: "edit One" },
        { trigger: ".o_searchview_autocomplete .o-dropdown-item", run: "click" },
        ...openPanel(),
        chip("Zetas · 1 row"),
        click(".o_sam_starter:contains(Summarise these)"),
        last("failed"),
        focusIsOn(".o_sam_input"),
        type(".o_sam_input", "A draft"),
        click(".o_sam_show_history"),
        click(".o_sam_open"),
        { trigger: ".o_sam_input:value(A draft)" },
        reload(),
        ...openPanel(),
        chip("Zetas · 2 rows"),
        click(".o_sam_retry"),
        { trigger: ".o_sam_exchange:last[data-state=done] .o_sam_source:contains(1 row)" },
        { trigger: ".o_sam_input:value(A draft)" },
        {
            content: "A second tab asks in the same conversation",
            trigger: "body",
            async run() {
                otherTab = new Threads(services().orm, () => {}, [{ id: services().sam.thread.id }]);
                await otherTab.general.ask("From the other tab", "Odoo", {});
            },
        },
        { trigger: ".o_sam_exchange:last[data-state=done]:contains(From the other tab)" },
        { content: "It deletes the conversation", trigger: "body", run: () => otherTab.delete(otherTab.general.id) },
        { trigger: ".o_sam_transcript:not(:has(.o_sam_exchange)) .o_sam_deleted" },
        {
            content: "On a slow link, the server has a message long before the browser hears of it",
            trigger: "body",
            run() {
                const unpatch = patch(browser, {
                    async fetch(url, request) {
                        unpatch();
                        await (await super.fetch(url, request)).text();
                        document.body.classList.add("o_sam_delivered");
                        return new Promise((_, reject) => (request.signal.onabort = () => reject(request.signal.reason)));
                    },
                });
            },
        },
        ...send("Stopped at once"),
        click(".o_sam_delivered .o_sam_stop"),
        ...ask("Sent next"),
        last("done"),
        ...ask("Over the limit"),
        { trigger: ".o_sam_error:contains(limit)" },
        reload(),
        ...openPanel(),
        { trigger: ".o_sam_exchange:eq(2):contains(Over the limit) .o_sam_error:contains(limit)" },
        click(".o_sam_new"),
        ...ask("Unsent too"),
        click(".o_sam_show_history"),
        click(".o_sam_conversation:only .o_sam_delete"),
        click(".modal .btn-primary"),
        { trigger: ".o_sam_no_conversation" },
        focusIsOn(".o_sam_search"),
    ],
});

tours.add("sam_nothing_saved_unasked", {
    steps: () => [
        click(".o_data_cell:contains(Zeta One)"),
        { trigger: ".o_selected_row [name=function] input", run: "edit Half typed" },
        ...openPanel(),
        click(".o_sam_input"),
        ...ask("List them"),
        reachable(".o_cp_pager, .o_switch_view"),
        until("The wide table shows its scroll bar", () => {
            const table = document.querySelector(".o_sam_answer table");
            return table.scrollWidth > table.clientWidth && getComputedStyle(table, "::-webkit-scrollbar").height === "8px";
        }),
        click(".o_sam_source"),
        click(".modal button:contains(Stay here)"),
        { trigger: "body:not(:has(.modal)) .o_selected_row [name=function] input:value(Half typed)" },
        click(".o_list_button_discard"),
        { trigger: ".o_list_view:not(:has(.o_selected_row))" },
        {
            trigger: "body",
            run: () =>
                services().action.doAction({
                    type: "ir.actions.act_window",
                    res_model: "res.partner",
                    views: [[false, "form"]],
                    target: "new",
                }),
        },
        { trigger: ".modal [name=function] input", run: "edit In a dialog" },
        { trigger: ".modal-footer .o_form_button_cancel", run: ({ anchor }) => anchor.focus() },
        { trigger: "body", run: "press Tab" },
        focusIsOn(".o_sam_new"),
        { trigger: "body", run: "press Shift+Tab" },
        focusIsOn(".modal *"),
        press(".o_sam_source"),
        click(".modal button:contains(Stay here)"),
        { trigger: ".modal [name=function] input:value(In a dialog)" },
        press(".o_sam_source"),
        click(".modal button:contains(Discard and go on)"),
        { trigger: "body:not(:has(.modal)) .o_breadcrumb:contains(Zetas on screen)" },
    ],
});

tours.add("sam_phone_controls", {
    steps: () => [
        { trigger: ".o_kanban_record:contains(Zeta One)", run: () => services().sam.deps.screen.view.model.root.records[0].toggleSelection(true) },
        { trigger: ".o_selection_box" },
        reachable(".o_sam_toggle, .o_unselect_all"),
        ...openPanel(),
        chip("Zetas · 2 rows · 1 ticked"),
        { trigger: "body", run: () => history.back() },
        { trigger: "body:not(:has(.o_sam_panel)) .o_selection_box" },
        ...openPanel(),
        { content: "The view was not loaded again", trigger: ".o_sam_chip:contains(1 ticked)" },
    ],
});

tours.add("sam_inspect_as_another", {
    steps: () => [
        { trigger: ".o_searchview_facet:contains(My Quotations)" },
        ...openPanel(),
        click(".o_sam_inspect"),
        { trigger: ".o_sam_inspector_prompt:contains(['user_id','=',2])" },
        { trigger: ".o_sam_inspector_user input", run: "edit Marc Demo" },
        click(".o-autocomplete--dropdown-item:contains(Marc Demo)"),
        { trigger: ".o_sam_inspector_borrowed" },
        reload(),
        { trigger: ".o_sam_inspector_prompt:contains(Marc Demo):contains(My Quotations):not(:contains(['user_id','=',2]))" },
        { trigger: ".o_sam_inspector_prompt:contains(view of sale.order):not(:contains(, 0 rows))" },
        { trigger: "body", run: () => services().action.doAction("base_setup.action_general_configuration") },
        click(".o_field_widget[name=show_effect] input"),
        ...openPanel(),
        click(".o_sam_inspect"),
        { trigger: ".modal button:contains(Save and go on)", run: "click", expectUnloadPage: true },
        { trigger: ".o_sam_inspector_location:contains(res.config.settings)" },
    ],
});
