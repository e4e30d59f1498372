import { Component, xml } from "@odoo/owl";
import { LazyComponent } from "@web/core/assets";
import { registry } from "@web/core/registry";
import { standardWidgetProps } from "@web/views/widgets/standard_widget_props";

class CanvasWidget extends Component {
    static template = xml`<LazyComponent bundle="'ai_sam_base.assets_lazy'" Component="'SamCanvasEditor'" props="{ record: props.record }"/>`;
    static components = { LazyComponent };
    static props = standardWidgetProps;
}

registry.category("view_widgets").add("sam_canvas", {
    component: CanvasWidget,
    fieldDependencies: [{ name: "revision", type: "integer" }],
});
