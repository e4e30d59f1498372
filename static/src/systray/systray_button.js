import { Component, useState } from "@odoo/owl";
import { registry } from "@web/core/registry";
import { useService } from "@web/core/utils/hooks";
import { session } from "@web/session";

export class SystrayButton extends Component {
    static template = "ai_sam_base.SystrayButton";
    static props = {};

    setup() {
        this.sam = useState(useService("sam"));
    }
}

registry
    .category("systray")
    .add("ai_sam_base.button", { Component: SystrayButton, isDisplayed: () => session.sam_enabled }, { sequence: 30 });
