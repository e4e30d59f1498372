import { registry } from "@web/core/registry";
import { ask, openPanel, send } from "./sam_steps";

const tours = registry.category("web_tour.tours");
const LAST = ".o_sam_exchange:last";
const isPhone = () => window.innerWidth < 768;
const searchModel = () => odoo.__WOWL_DEBUG__.root.env.services.sam.deps.screen.view.env.searchModel;
const click = (trigger) => ({ trigger: `${trigger}:not(:disabled)`, run: "click" });
const ALL = ["Alder", "Birch", "Cedar", "Dora", "Emil", "Finn"];

/** Through the search bar's model, since a phone folds the bar away. */
function facets(...expected) {
    const read = () => searchModel().facets.map(({ values }) => values.join(" > "));
    return {
        content: `The facets are: ${expected.join("; ")}`,
        trigger: "body:not(:has(.o_blockUI))",
        run: ({ waitUntil }) => waitUntil(() => String(read()) === String(expected), { timeout: 9000, message: () => `Found ${read()}` }),
    };
}

function texts(selector, ...expected) {
    const read = () => [...document.querySelectorAll(selector)].map((element) => element.textContent.trim());
    return {
        content: `${selector} reads: ${expected.join("; ")}`,
        trigger: "body:not(:has(.o_blockUI))",
        run: ({ waitUntil }) => waitUntil(() => String(read()) === String(expected), { timeout: 9000, message: () => `Found ${read()}` }),
    };
}

const rows = (...names) => texts(".o_data_row [name=name]", ...names);

/** On a phone the panel makes way for the view. */
function done(exchange = LAST) {
    const reopen = [{ trigger: "body:not(:has(.o_sam_input)):not(:has(.o_blockUI))" }, ...openPanel()];
    // Any of these may have to wait for the view, since the page is blocked a frame after the panel closes.
    return [...(isPhone() ? reopen : []), { trigger: `${exchange} .o_sam_steered` }].map((step) => ({ ...step, timeout: 30_000 }));
}

function steer(text) {
    // The last of these steps looks for the question, which a phone may have hidden by then.
    return [...send(text).slice(0, -1), ...done()];
}

tours.add("sam_steer_views", {
    steps: () => [
        { trigger: ".o_view_controller [name=name]:contains(Alder), .o_kanban_record:contains(Alder)" },
        ...openPanel(),
        ...steer("As a list, only those in Ghent, last name first"),
        facets("Companies", "City is “Ghent”"),
        rows("Birch", "Alder"),
        ...steer("All the people instead, as cards by city"),
        facets("People", "City"),
        texts(".o_kanban_view .o_column_title > span:first-child", "Ghent", "Lyon"),
        ...steer("Those of this month, as a graph by month"),
        { trigger: ".o_graph_view canvas:not(:visible), .o_graph_view canvas" },
        {
            content: "A favourite would keep the date relative",
            trigger: "body",
            run() {
                const { domain, context } = searchModel().getIrFilterValues({ description: "Kept" });
                if (!domain.includes('"today =1d"') || String(context.group_by) !== "create_date:month") {
                    throw new Error(`The favourite would be ${domain}, by ${context.group_by}`);
                }
            },
        },
        ...steer("Count them by city, most first"),
        {
            content: "The graph has drawn it",
            trigger: "body",
            run: ({ waitUntil }) =>
                waitUntil(() => String(Chart.getChart(document.querySelector(".o_graph_view canvas"))?.data.labels) === "Lyon,Ghent", { timeout: 9000 }),
        },
        // Back, one request at a time.
        { trigger: ".o_sam_exchange:first:not(:has(.o_sam_steered)):not(:has(.o_sam_unsteer))" },
        ...[2, 1, 0].flatMap((place) => [click(".o_sam_unsteer"), ...done(`.o_sam_exchange:eq(${place})`)]),
        rows("Birch", "Alder"),
        click(".o_sam_unsteer"),
        { trigger: isPhone() ? ".o_kanban_view" : ".o_list_view" },
        facets("Companies"),
    ],
});

tours.add("sam_steer_with_care", {
    steps: () => [
        { trigger: ".o_view_controller [name=name]:contains(Alder), .o_kanban_record:contains(Alder)" },
        ...openPanel(),
        // A source, and the way back.
        ...ask("How many are in Lyon?"),
        click(`${LAST} .o_sam_steer`),
        facets("Companies", "City is “Lyon”"),
        rows("Cedar"),
        click(`${LAST} .o_sam_unsteer`),
        rows("Alder", "Birch", "Cedar"),
        // The search bar is no longer the one that was asked about.
        click(".o_searchview_facet .o_facet_remove"),
        rows(...ALL),
        click(`${LAST} .o_sam_steer`),
        { trigger: `${LAST} .o_sam_steered` },
        rows("Cedar"),
        click(`${LAST} .o_sam_unsteer`),
        rows(...ALL),
        // The action hides some of the source's rows.
        ...ask("And in all of Odoo?"),
        click(`${LAST} .o_sam_steer`),
        { trigger: `${LAST} .o_sam_not_steered:contains(cannot show exactly)` },
        facets(),
        // A filter of the same group would be joined by "or".
        ...steer("Only companies"),
        ...steer("Only people"),
        facets("Companies", "Is a Company: no"),
        ...steer("Show the archived ones instead"),
        rows("Gone"),
        ...steer("Remove the filters"),
        rows(...ALL),
        // A graph has no side panel.
        click(".o_search_panel_category_value header:contains(Belgium)"),
        rows("Alder", "Birch", "Dora"),
        ...steer("As a graph"),
        facets("Country = Belgium"),
        click(`${LAST} .o_sam_unsteer`),
        rows("Alder", "Birch", "Dora"),
        facets(),
        ...steer("Remove the filters"),
        rows(...ALL),
        // The side panel drops a tick that no row has, which would widen the view.
        click(".o_search_panel_filter_value:contains(Oldest) input"),
        rows("Alder"),
        ...ask("Only those in Lyon"),
        { trigger: `${LAST} .o_sam_not_steered:contains(cannot show exactly)`, timeout: 30_000 },
        rows("Alder"),
        click(".o_search_panel_filter_value:contains(Oldest) input:checked"),
        rows(...ALL),
        // The user's own change ends the claim, and the way back.
        ...steer("In Lyon, or among the oldest"),
        rows("Alder", "Cedar", "Emil", "Finn"),
        click(".o_searchview_facet .o_facet_remove"),
        rows(...ALL),
        { trigger: `${LAST}:not(:has(.o_sam_steered)):not(:has(.o_sam_unsteer))` },
        {
            content: "As on a later day, the relative filter now means other rows than the card names",
            trigger: "body",
            run() {
                const [part] = odoo.__WOWL_DEBUG__.root.env.services.sam.thread.exchanges.at(-1).parts;
                part.facets[0].moving = [["create_date", ">=", "today +1m"]];
            },
        },
        click(`${LAST} .o_sam_steer`),
        ...done(),
        rows("Alder", "Cedar", "Emil", "Finn"),
        // A pivot would keep its rows when their facet goes.
        ...steer("Everyone, as a pivot"),
        ...steer("By city"),
        { trigger: ".o_pivot tbody th:contains(Ghent)" },
        click(`${LAST} .o_sam_unsteer`),
        { trigger: ".o_pivot tbody:not(:contains(Ghent)) th:contains(Yes)" },
        facets(),
        click(".o_switch_view.o_list"),
        rows(...ALL),
        // An edited row.
        click(".o_data_row:first [name=name]"),
        { trigger: ".o_selected_row [name=name] input", run: "edit Aspen" },
        ...ask("Only those in Ghent"),
        { trigger: `${LAST} .o_sam_not_steered:contains(editing)` },
        click(`${LAST} .o_sam_steer`),
        click(".modal button:contains(Stay here)"),
        { trigger: "body:not(:has(.modal)) .o_selected_row [name=name] input:value(Aspen)" },
        facets(),
        click(`${LAST} .o_sam_steer`),
        click(".modal button:contains(Save and go on)"),
        rows("Aspen", "Birch", "Dora"),
        // The user moves on before the answer comes.
        {
            trigger: "body",
            async run() {
                const { sam, action } = odoo.__WOWL_DEBUG__.root.env.services;
                const { deps } = sam.thread;
                const { onAnswer } = deps;
                deps.onAnswer = (exchange) => action.switchView("kanban").then(() => onAnswer(exchange));
            },
        },
        ...ask("Only companies"),
        { trigger: `${LAST} .o_sam_not_steered:contains(has changed)` },
        facets("City is “Ghent”"),
        { trigger: "body", run: () => location.reload(), expectUnloadPage: true },
        { trigger: ".o_kanban_view" },
        ...openPanel(),
        { trigger: `${LAST} .o_sam_view .o_sam_steer` },
        { trigger: "body:not(:has(.o_sam_steered)):not(:has(.o_sam_not_steered))" },
    ],
});
