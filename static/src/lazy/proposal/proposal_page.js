import { Component, onWillStart, xml } from "@odoo/owl";
import { registry } from "@web/core/registry";
import { useService } from "@web/core/utils/hooks";
import { ProposalCard } from "./proposal_card";

class ProposalPage extends Component {
    static template = xml`<ProposalCard card="card" isPage="true" onChange.bind="onChange"/>`;
    static components = { ProposalCard };
    static props = { record: Object };

    setup() {
        const orm = useService("orm");
        onWillStart(async () => (this.card = await orm.call("ai.proposal", "get_card", [[this.props.record.resId]])));
    }

    onChange({ id }) {
        const { record } = this.props;
        return id !== record.resId && record.model.load({ resId: id, resIds: [id] });
    }
}

registry.category("lazy_components").add("SamProposalPage", ProposalPage);
