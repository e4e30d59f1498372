import { Component, onWillStart, onWillUpdateProps, useRef, useState, xml } from "@odoo/owl";
import { CheckBox } from "@web/core/checkbox/checkbox";
import { _t } from "@web/core/l10n/translation";
import { ConnectionLostError, RPCError } from "@web/core/network/rpc";
import { registry } from "@web/core/registry";
import { useBus, useService } from "@web/core/utils/hooks";
import { ProposalItem } from "./proposal_item";
import { ViewBehind } from "./view_behind";

const FIRST_ITEMS = 5;
const STATE_EVENT = "SAM:PROPOSAL";
// Keys by proposal. Not in the card, which is drawn anew whenever the panel opens or catches up.
const UNTICKED = {};

/** Shows what the server says of a proposal, and holds the only buttons that act on it. */
export class ProposalCard extends Component {
    static template = "ai_sam_base.ProposalCard";
    static components = { CheckBox, ProposalItem };
    static props = { card: Object, isPage: { type: Boolean, optional: true }, onChange: { type: Function, optional: true } };

    setup() {
        this.sam = useService("sam");
        this.view = new ViewBehind(this.sam.navigator, useService("notification"));
        this.heading = useRef("heading");
        this.unticked = useState(UNTICKED);
        this.state = useState({ card: this.props.card, isBusy: false, error: null, showsAll: Boolean(this.props.isPage) });
        onWillUpdateProps(({ card }) => (this.state.card = card));
        // The panel and the page may show one proposal side by side.
        useBus(this.env.bus, STATE_EVENT, ({ detail }) => detail.id === this.card.id && Object.assign(this.card, detail.card));
    }

    get card() {
        return this.state.card;
    }

    get skipped() {
        return this.unticked[this.card.id] || [];
    }

    get isOpen() {
        return this.card.state === "proposed" && this.card.is_own;
    }

    get needsRenewal() {
        return this.card.is_stale || this.card.is_expired;
    }

    get ticked() {
        return this.card.items.filter(({ key }) => !this.skipped.includes(key));
    }

    get shownItems() {
        return this.state.showsAll ? this.card.items : this.card.items.slice(0, FIRST_ITEMS);
    }

    get error() {
        return this.state.error || (this.isOpen && this.card.error);
    }

    /** What undo will not take back, also on records that are folded away. */
    get limits() {
        const items = this.isOpen ? this.ticked : this.card.items.filter(({ result }) => result);
        return [...new Set(items.map((item) => item.no_undo).filter(Boolean))];
    }

    get foldedRemarks() {
        const folded = this.card.items.slice(this.shownItems.length);
        return folded.filter(({ warnings, result }) => (result ? result.kept?.length || result.is_waiting : warnings.length)).length;
    }

    get status() {
        const { state, is_expired, items } = this.card;
        if (state === "proposed") {
            return is_expired ? { text: _t("Expired"), color: "secondary" } : { text: _t("Not applied yet"), color: "info" };
        }
        if (state === "applied") {
            const isWaiting = items.some(({ result }) => result?.is_waiting);
            return isWaiting ? { text: _t("Needs your answer"), color: "warning" } : { text: _t("Applied"), color: "success" };
        }
        if (state === "undone") {
            const isPartial = items.some(({ result }) => result?.kept?.length);
            return isPartial ? { text: _t("Partly undone"), color: "warning" } : { text: _t("Undone"), color: "secondary" };
        }
        return { text: state === "gone" ? _t("No longer kept") : _t("Discarded"), color: "secondary" };
    }

    get applyLabel() {
        const [count, total] = [this.ticked.length, this.card.items.length];
        return total > 1 ? _t("Apply %(count)s of %(total)s", { count, total }) : _t("Apply");
    }

    tick(items, isTicked) {
        const keys = items.map(({ key }) => key);
        const others = this.skipped.filter((key) => !keys.includes(key));
        this.unticked[this.card.id] = isTicked ? others : [...others, ...keys];
    }

    apply() {
        return this.run(async () => {
            if (!(await this.view.settleEdits(this.ticked))) {
                return;
            }
            await this.call("apply", [this.skipped]);
            await this.view.reload();
            const waiting = this.card.items.find(({ result }) => result?.is_waiting);
            if (waiting) {
                await this.openResult(waiting);
            }
        });
    }

    undo() {
        return this.run(async () => {
            if (await this.view.settleEdits(this.card.items.filter(({ result }) => result))) {
                await this.call("undo");
                await this.view.reload(this.card.items.filter(({ result }) => result && !result.exists));
            }
        });
    }

    discard() {
        return this.run(() => this.call("discard"));
    }

    renew() {
        return this.run(() => this.call("renew"));
    }

    async openResult({ result: { action, opened_dialog } }) {
        const { navigator } = this.sam;
        if (!opened_dialog) {
            return navigator.open(action);
        }
        if ((await navigator.screen.hasEditsInDialog()) && !(await navigator.mayDropDialog())) {
            return;
        }
        const onClose = async () => {
            await this.call("get_card");
            await this.view.reload();
        };
        return this.env.services.action.doAction(action, { onClose });
    }

    openPage() {
        return this.sam.navigator.openRecord("ai.proposal", this.card.id);
    }

    async call(method, args = []) {
        const id = this.card.id;
        // Not the hook's service, which never answers once the panel is closed: the view must still be reloaded.
        const card = await this.env.services.orm.call("ai.proposal", method, [[id], ...args]);
        this.unticked[card.id] = this.skipped;
        Object.assign(this.card, card);
        this.env.bus.trigger(STATE_EVENT, { id, card });
        await this.props.onChange?.(card);
    }

    async run(work) {
        if (this.state.isBusy) {
            return;
        }
        Object.assign(this.state, { isBusy: true, error: null });
        try {
            await work();
        } catch (error) {
            await this.explain(error);
        } finally {
            this.state.isBusy = false;
            // The button that had the focus is gone.
            this.heading.el?.focus({ preventScroll: true });
        }
    }

    async explain(error) {
        if (error instanceof ConnectionLostError) {
            this.state.error = _t("The connection was lost. It is safe to try again: nothing is done twice.");
            return;
        }
        if (!(error instanceof RPCError) || !error.data?.name?.match(/^odoo\.(exceptions|addons)\./)) {
            throw error;
        }
        this.state.error = error.data.message;
        // This also brings in what another tab may have done with it.
        await this.call("report_error", [error.data.message, error.data.name.endsWith(".StaleProposal")]);
    }
}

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

registry.category("lazy_components").add("SamProposalCard", ProposalCard).add("SamProposalPage", ProposalPage);
