import { Component, xml } from "@odoo/owl";
import { LazyComponent } from "@web/core/assets";
import { registry } from "@web/core/registry";

class PinsAction extends Component {
    static template = xml`<LazyComponent bundle="'ai_sam_base.assets_lazy'" Component="'SamPins'"/>`;
    static components = { LazyComponent };
    static props = ["*"];
}

registry.category("actions").add("sam_pins", PinsAction);
