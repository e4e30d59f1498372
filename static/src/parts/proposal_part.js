import { Component, xml } from "@odoo/owl";
import { LazyComponent } from "@web/core/assets";
import { registry } from "@web/core/registry";
import { standardWidgetProps } from "@web/views/widgets/standard_widget_props";
import { partRegistry } from "./parts";

class ProposalPart extends Component {
    static template = xml`<LazyComponent bundle="'ai_sam_base.assets_lazy'" Component="'SamProposalCard'" props="{ card: props.part }"/>`;
    static components = { LazyComponent };
    static props = { part: Object };
}

class ProposalWidget extends Component {
    static template = xml`<LazyComponent t-key="props.record.resId" bundle="'ai_sam_base.assets_lazy'" Component="'SamProposalPage'" props="{ record: props.record }"/>`;
    static components = { LazyComponent };
    static props = standardWidgetProps;
}

partRegistry.add("proposal", ProposalPart);
registry.category("view_widgets").add("sam_proposal", { component: ProposalWidget });
