import { registry } from "@web/core/registry";
import { ask, clickBar, openPanel, send } from "./sam_steps";

const tours = registry.category("web_tour.tours");
const LAST = ".o_sam_exchange:last";
const click = (trigger) => ({ trigger, run: "click" });
const row = (index, text) => ({ trigger: `.o_list_view .o_data_row:eq(${index}):contains(${text})` });

tours.add("sam_what_opens", {
    steps: () => [
        ...openPanel(),
        ...ask("Chart the expected revenue by stage"),
        clickBar("Zeta Stage"),
        { trigger: ".o_breadcrumb:contains(Zeta Stage)" },
        { trigger: ".o_pager_limit:text(4)" },
        ...ask("The top three"),
        click(`${LAST} .o_sam_source:contains(3 of 4 rows)`),
        { trigger: ".o_pager_limit:text(3)" },
        row(0, "Zeta 900"),
        row(1, "Zeta 700"),
        row(2, "Zeta 500"),
        { content: "The count is of all four", ...click(`${LAST} .o_sam_figure:text(4)`) },
        { trigger: ".o_pager_limit:text(4)" },
        ...ask("The average by stage"),
        click(`${LAST} .o_sam_source`),
        { trigger: ".o_list_view .o_group_header:contains(Zeta Stage)" },
    ],
});

tours.add("sam_calendar_rows", {
    steps: () => [
        { trigger: ".o_calendar_renderer .fc-event" },
        ...openPanel(),
        { trigger: ".o_sam_chip:contains(1 row)" },
        ...ask("The total of these"),
        { trigger: `${LAST} .o_sam_source:contains(1 row)` },
    ],
});

tours.add("sam_stopped_answer", {
    steps: () => [
        ...openPanel(),
        ...send("How much?"),
        { trigger: `${LAST} .o_sam_answer:contains(42,518)` },
        click(".o_sam_stop"),
        { trigger: `${LAST}[data-state=stopped] .o_sam_unverified:text(42,518)`, timeout: 30_000 },
    ],
});

tours.add("sam_choices", {
    steps: () => [
        ...openPanel(),
        ...ask("How many are there?"),
        { trigger: `${LAST} .o_sam_answer:contains(I am not sure)` },
        click(`${LAST} .o_sam_choices button:contains(987654321)`),
        { trigger: `${LAST} .o_sam_answer strong:text(0)` },
        click(`${LAST} .o_sam_choices button:not(.active)`),
        { trigger: `${LAST} .o_sam_answer:not(:contains(987654321)) .o_sam_figure` },
        { trigger: `${LAST} .o_sam_source` },
    ],
});
