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

const upload = (text) => ({
    trigger: ".modal [name=file] input[type=file]:not(:visible)",
    run() {
        const transfer = new DataTransfer();
        transfer.items.add(new File([text], "criteria.csv", { type: "text/csv" }));
        this.anchor.files = transfer.files;
        this.anchor.dispatchEvent(new Event("change", { bubbles: true }));
    },
});

registry.category("web_tour.tours").add("sam_criteria_phone", {
    steps: () => [
        { trigger: `${LIST} .o_kanban_record:contains(Legacy) button[name=action_archive]`, run: "click" },
        { trigger: `${LIST}:not(:contains(Legacy))` },
        { trigger: ".o_statusbar_buttons .dropdown-toggle", run: "click" },
        { trigger: "button[name=action_import_criteria]", run: "click" },
        upload("Name,Description\nSSO,Works with SAML, and OIDC\n"),
        { trigger: ".modal .alert-danger:contains(has 3 cells)" },
        upload("Our needs\nID;Name;Priority\n1;SSO;High\n2;Fleet Tracking;Low\n"),
        { trigger: ".modal [name=ignored]:contains(ID)" },
        { trigger: ".modal button[name=action_import]", run: "click" },
        { trigger: ".o_notification:contains(Skipped 1 already there: Fleet Tracking)" },
        {
            trigger: `${LIST}:contains(SSO)`,
            run: () => odoo.__WOWL_DEBUG__.root.env.services.action.doAction("ai_sam_base.sam_api_key_action"),
        },
        { trigger: ".modal [name=name] input", run: "edit Portal" },
        { trigger: ".modal button[name=make_key]", run: "click" },
        { trigger: ".modal [name=password] input", run: "edit sam_user" },
        { trigger: ".modal button[name=run_check]", run: "click" },
        { trigger: ".modal:contains(Write down your key):contains(Only for SAM):not(:contains(full access))" },
    ],
});
