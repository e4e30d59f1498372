import { registry } from "@web/core/registry";
import { ask, chip, openPanel, send } from "./sam_steps";

const tours = registry.category("web_tour.tours");
const click = (trigger) => ({ trigger, run: "click" });

function check(content, test) {
    return {
        content,
        trigger: "body",
        run() {
            if (!test()) {
                throw new Error(`Not so: ${content}`);
            }
        },
    };
}

const requestsTo = (part) => performance.getEntriesByType("resource").filter(({ name }) => name.includes(part));

tours.add("sam_panel", {
    steps: () => [
        click(".o_data_cell:contains(Zeta One)"),
        click(".o_breadcrumb .o_back_button"),
        { trigger: ".o_data_row" },
        check("the closed panel made no request", () => !requestsTo("/ai.").length && !requestsTo("assets_lazy.min").length),
        { trigger: "body", run: "press Alt+Shift+s" },
        chip("Zetas · 2 rows"),
        check("the panel is beside the view", () => {
            const [view, panel] = [".o_action", ".o_sam_panel"].map((name) => document.querySelector(name).getBoundingClientRect());
            return view.right <= panel.left + 1;
        }),
        click(".o_sam_starter:contains(Summarise these)"),
        { trigger: ".o_sam_exchange[data-state=done] .o_sam_answer table td:contains(Zeta Two)" },
        click(".o_sam_answer a:contains(Zeta Two)"),
        chip("Contact Zeta Two"),
        { trigger: ".o_field_widget[name=function] input", run: "edit Half typed" },
        ...ask("What did I change?"),
        { trigger: ".o_sam_exchange:last .o_sam_unverified" },
        chip("Contact Zeta Two · unsaved"),
        { trigger: ".o_sam_exchange:first .o_sam_table td a:contains(Zeta One)" },
        click(".o_sam_source:contains(Zetas on screen: 2 rows)"),
        click(".modal button:contains(Stay here)"),
        { trigger: "body:not(:has(.modal)) .o_form_button_cancel", run: "click" },
        chip("Contact Zeta Two"),
        click(".o_sam_source"),
        chip("Zetas on screen · 2 rows"),
        ...ask("Group them"),
        click(".o_sam_exchange:last .o_sam_source"),
        { trigger: ".o_graph_view canvas" },
        { trigger: ".o_sam_input", run: "click && press Escape" },
        { trigger: "body:not(:has(.o_sam_panel)):not(.o_sam_docked)" },
    ],
});

tours.add("sam_conversations", {
    steps: () => [
        ...openPanel(),
        ...send("Slow question"),
        { trigger: ".o_sam_exchange[data-state=running] .o_sam_answer:contains(Slow)" },
        click(".o_sam_new"),
        { trigger: ".o_sam_starter" },
        ...ask("Quick question"),
        { trigger: ".o_sam_transcript:contains(Quick answer):not(:contains(Slow))" },
        click(".o_sam_show_history"),
        click(".o_sam_open:contains(Slow question)"),
        { trigger: ".o_sam_exchange[data-state=done]:contains(Slow answer for A)" },
        ...send("Never mind"),
        { trigger: ".o_sam_exchange:last .o_sam_answer:contains(Partial)" },
        click(".o_sam_stop"),
        { trigger: ".o_sam_exchange:last[data-state=stopped] .o_sam_answer:contains(Partial)" },
        ...ask("Will this fail?"),
        { trigger: ".o_sam_error:contains(rejected the request)" },
        click(".o_sam_retry"),
        { trigger: ".o_sam_exchange:last[data-state=done]:contains(Recovered):not(:has(.o_sam_error))" },
        click(".o_sam_show_history"),
        { trigger: ".o_sam_search", run: "edit recovered" },
        { trigger: ".o_sam_history:not(:contains(Quick question)) .o_sam_rename", run: "click" },
        { trigger: ".o_sam_name", run: "edit Renamed && press Enter" },
        { trigger: ".o_sam_open:contains(Renamed)" },
        { trigger: ".o_sam_search", run: "edit quick" },
        click(".o_sam_conversation:contains(Quick question) .o_sam_delete"),
        click(".modal .btn-primary"),
        { trigger: ".o_sam_no_conversation" },
    ],
});

tours.add("sam_inert", {
    steps: () => [
        ...openPanel(),
        ...ask("<img src=/sam_probe onerror=window.samRan=1>"),
        { trigger: ".o_sam_answer:contains(<script>)" },
        { trigger: ".o_sam_source:contains(onerror)" },
        check("nothing ran or loaded", () => !window.samRan && !requestsTo("sam_probe").length),
        check("no markup came through", () => !document.querySelector(".o_sam_panel :is(script, img, a[href^=javascript])")),
    ],
});

tours.add("sam_phone", {
    steps: () => [
        ...openPanel(),
        check("the panel fills the screen", () => document.querySelector(".o_sam_panel").offsetWidth === window.innerWidth),
        ...ask("List them"),
        click(".o_sam_source"),
        { trigger: "body:not(:has(.o_sam_panel)) .o_list_view" },
    ],
});

tours.add("sam_inspector", {
    steps: () => [
        { trigger: ".o_data_row" },
        ...openPanel(),
        click(".o_sam_inspect"),
        { trigger: ".o_sam_inspector_domain:contains(contacts):contains(primary_models)" },
        { trigger: ".o_sam_inspector_diagram:contains(res.partner)" },
        { trigger: ".o_sam_inspector_tools:contains(odoo_search)" },
        { trigger: ".o_sam_inspector_prompt:contains(PLATFORM CONTEXT: Contacts):contains(2 rows)" },
        { trigger: "#sam_inspector_location", run: "edit /odoo/ir.cron && press Enter" },
        { trigger: ".o_sam_inspector_model:contains(ir.cron)" },
        { trigger: ".o_sam_inspector_user input", run: "edit sam_user" },
        click(".o-autocomplete--dropdown-item:contains(sam_user)"),
        { trigger: ".o_sam_inspector_prompt:contains(sam_user):not(:contains(ir.cron))" },
    ],
});
