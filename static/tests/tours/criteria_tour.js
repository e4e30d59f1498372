import { ask } from "@ai_sam_base/../tests/tours/sam_steps";
import { registry } from "@web/core/registry";

const LIST = "[name=criterion_ids]";
const row = (name) => `${LIST} .o_data_row:contains(${name})`;

registry.category("web_tour.tours").add("sam_criteria_chat", {
    steps: () => [
        { trigger: ".o_sam_chat_button", run: "click" },
        { trigger: ".o_sam_chip span" },
        ...ask("Add ERP integration, high priority"),
        { trigger: ".o_sam_change:contains(Created 'ERP Integration')" },
        { trigger: `${row("ERP Integration")}:contains(Technical)` },
        ...ask("Make Fleet Tracking high priority"),
        { trigger: ".o_sam_change:contains(importance from medium to high)" },
        { trigger: `${row("Fleet Tracking")}:contains(High):contains(GPS for all vans)` },
        ...ask("Replace Legacy Support with an offline mode"),
        { trigger: ".o_sam_change:contains(Archived 'Legacy Support'):contains(Offline Mode)" },
        { trigger: `${LIST}:contains(Offline Mode):not(:contains(Legacy Support))` },
        { trigger: ".o_notebook a[name=archived]" },
        { trigger: ".o_sam_change:contains(Offline Mode) .o_sam_undo", run: "click" },
        { trigger: `${LIST}:contains(Legacy Support):not(:contains(Offline Mode))` },
        { trigger: ".o_notebook a[name=suggestions]", run: "click" },
        { trigger: ".o_data_row:contains(Route Optimization) button", run: "click" },
        { trigger: "[name=suggestion_ids]:not(:contains(Route Optimization))" },
    ],
});
