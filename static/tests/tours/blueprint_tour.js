import { ask } from "@ai_sam_base/../tests/tours/sam_steps";
import { registry } from "@web/core/registry";

const phase = (name) => ({ trigger: `.o_statusbar_status .o_arrow_button_current[data-value=${name}]` });
const drawn = (name) => `.o_sam_blueprint .o_sam_graph_node:contains(${name})`;
const saveDialog = (name) => [
    { trigger: ".modal [name=name] input", run: `edit ${name}` },
    { trigger: ".modal .o_form_button_save", run: "click" },
    { trigger: `body:not(:has(.modal)) ${drawn(name)}` },
];

registry.category("web_tour.tours").add("sam_blueprint_interview", {
    steps: () => [
        phase("discovery"),
        { trigger: "[name=missing]:contains(Systems)" },
        { trigger: ".o_sam_chat_button", run: "click" },
        { trigger: ".o_sam_chip span" },
        ...ask("I want to automate invoice processing"),
        { trigger: ".o_sam_answer:contains(or on a schedule?)" },
        { trigger: drawn("Receive invoice email") },
        phase("flow"),
        ...ask("When I get an email with an invoice attachment"),
        ...ask("QuickBooks"),
        phase("details"),
        ...ask("If it's over $1000, my manager needs to approve"),
        { trigger: ".o_sam_blueprint text:contains(Up to $1000)" },
        ...ask("Email is fine"),
        ...ask("Send it to me for manual review"),
        { trigger: ".o_sam_answer:contains(before we finalize this?)" },
        { trigger: drawn("Manual review") },
        phase("validation"),
        ...ask("Looks good"),
        { trigger: "[name=is_complete] input:checked" },
        { trigger: "button[name=action_build_workflow]", run: "click" },
        { trigger: ".o_sam_graph_node:contains(Placeholder: Manual review)" },
        { trigger: ".o_sam_canvas_suggestion", run: "click" },
        { trigger: ".o_sam_answer:contains(The approval is left)" },
    ],
});

registry.category("web_tour.tours").add("sam_blueprint_diagram", {
    steps: () => [
        { trigger: drawn("Receive invoice"), run: "click" },
        { trigger: ".o_sam_blueprint_edit", run: "click" },
        ...saveDialog("Receive scan"),
        { trigger: drawn("Receive scan"), run: "click && press ArrowDown" },
        { trigger: drawn("Post bill"), run: "click" },
        { trigger: ".o_sam_blueprint_delete", run: "click" },
        { trigger: ".o_sam_blueprint:not(:contains(Post bill)) .o_sam_blueprint_add", run: "click" },
        ...saveDialog("Pay"),
        { trigger: ".o_notebook a[name=steps]", run: "click" },
        { trigger: "[name=step_ids] .o_data_row:contains(Extract) button[name=delete]", run: "click" },
        { trigger: "[name=step_ids]:not(:contains(Extract))" },
        { trigger: ".o_notebook a[name=branches]", run: "click" },
        { trigger: "[name=branch_ids] .o_data_row button[name=delete]", run: "click" },
        { trigger: "[name=branch_ids]:not(:has(.o_data_row))" },
        { trigger: ".o_form_button_save", run: "click" },
        { trigger: ".o_form_saved" },
    ],
});
