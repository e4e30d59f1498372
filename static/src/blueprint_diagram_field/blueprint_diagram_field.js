import { Component, xml } from "@odoo/owl";
import { LazyComponent } from "@web/core/assets";
import { registry } from "@web/core/registry";
import { standardFieldProps } from "@web/views/fields/standard_field_props";

export class BlueprintDiagramField extends Component {
    static template = xml`
        <LazyComponent bundle="'ai_sam_base.assets_lazy'" Component="'ai_sam_base.BlueprintDiagram'"
            props="{record: props.record, diagram: props.record.data[props.name] or {nodes: [], edges: []}}"/>`;
    static components = { LazyComponent };
    static props = standardFieldProps;
}

registry.category("fields").add("sam_blueprint_diagram", {
    component: BlueprintDiagramField,
    supportedTypes: ["json"],
    isEmpty: () => false,
});
