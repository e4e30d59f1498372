import { Component, xml } from "@odoo/owl";
import { LazyComponent } from "@web/core/assets";
import { partRegistry } from "./parts";

class ChartPart extends Component {
    static template = xml`<LazyComponent bundle="'ai_sam_base.assets_lazy'" Component="'SamChart'" props="{ part: props.part }"/>`;
    static components = { LazyComponent };
    static props = { part: Object };
}

partRegistry.add("chart", ChartPart);
