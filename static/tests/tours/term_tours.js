import { registry } from "@web/core/registry";
import { ask, openPanel } from "./sam_steps";

const QUESTION = "How many key accounts are companies?";
const tours = registry.category("web_tour.tours");

tours.add("sam_teach_a_term", {
    steps: () => [
        ...openPanel(),
        ...ask("Remember that a key account has the reference KEY"),
        { trigger: ".o_sam_term:contains(Reference is “KEY”) .o_sam_term_shared", run: "click" },
        { trigger: ".o_sam_term_kept:contains(Remembered for everyone)" },
        ...ask("What does Yew owe?"),
        { trigger: ".o_sam_table tbody .o_sam_figure_rows:contains(70.00)", run: "click" },
        { trigger: ".o_list_view .o_pager_limit:text(1)" },
        { trigger: ".o_data_row:contains(70.00)" },
    ],
});

tours.add("sam_use_a_term_and_report", {
    steps: () => [
        ...openPanel(),
        ...ask(QUESTION),
        { trigger: ".o_sam_source:contains(“key account”):contains(3 rows)" },
        { trigger: ".o_sam_thumb_down", run: "click" },
        { trigger: ".o_sam_feedback textarea:focus", run: "press Escape" },
        { trigger: ".o_sam_exchange:not(:has(.o_sam_feedback)) .o_sam_thumb_down", run: "click" },
        { trigger: ".o_sam_feedback textarea", run: "edit One is a person" },
        { trigger: ".o_sam_feedback_send", run: "click" },
        { trigger: ".o_sam_reported" },
    ],
});

tours.add("sam_correct_an_answer", {
    steps: () => [
        { trigger: ".o_data_row td:contains(One is a person)", run: "click" },
        {
            trigger: "[name=arguments] textarea",
            run({ anchor, edit }) {
                return edit(JSON.stringify({ ...JSON.parse(anchor.value), scope: "all", domain: [["is_company", "=", true]] }));
            },
        },
        { trigger: "[name=is_for_anywhere] input", run: "click" },
        { trigger: "button[name=action_try]", run: "click" },
        { trigger: ".o_notification:contains(2 rows)" },
        { trigger: "button[name=action_verify]", run: "click" },
        { trigger: ".o_statusbar_status .o_arrow_button_current:contains(Verified)" },
        { trigger: ".o_notification_close", run: "click" },
        ...openPanel(),
        ...ask(QUESTION.toLowerCase()),
        { trigger: ".o_sam_exchange:last .o_sam_answer strong:text(2)" },
        { trigger: ".o_sam_exchange:last .o_sam_verified" },
    ],
});
