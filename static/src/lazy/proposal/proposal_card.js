import { Component, onWillUpdateProps, reactive, toRaw, useChildSubEnv, useEffect, useExternalListener, useRef, useState } from "@odoo/owl";
import { browser } from "@web/core/browser/browser";
import { CheckBox } from "@web/core/checkbox/checkbox";
import { _t } from "@web/core/l10n/translation";
import { ConnectionLostError, RPCError } from "@web/core/network/rpc";
import { registry } from "@web/core/registry";
import { Mutex } from "@web/core/utils/concurrency";
import { useBus, useService } from "@web/core/utils/hooks";
import { ProposalItem } from "./proposal_item";
import { ProposalMessage } from "./proposal_message";
import { ProposalOutcome } from "./proposal_outcome";
import { ProposalStep } from "./proposal_step";
import { FIRST_ITEMS, ITEMS_A_PAGE, SUMMARY_FROM, moreLabel, statusOf, summaryOf } from "./proposal_texts";
import { ViewBehind } from "./view_behind";

const PROGRESS_MS = 2000;
const STATE_EVENT = "SAM:PROPOSAL";

/** Shows what the server says of a proposal, and holds the only buttons that act on it. */
export class ProposalCard extends Component {
    static template = "ai_sam_base.ProposalCard";
    static components = { CheckBox, ProposalItem, ProposalMessage, ProposalOutcome, ProposalStep };
    static props = { card: Object, isPage: { type: Boolean, optional: true }, onChange: { type: Function, optional: true } };

    setup() {
        this.sam = useService("sam");
        this.view = new ViewBehind(this.sam.navigator, useService("notification"));
        this.heading = useRef("heading");
        this.root = useRef("root");
        this.calls = new Mutex();
        // `skipped` holds the ticks that are on their way to the server.
        this.state = useState({ card: this.props.card, skipped: null, isBusy: false, error: null, limit: this.props.isPage ? ITEMS_A_PAGE : FIRST_ITEMS, search: "" });
        this.failedTicks = 0;
        this.drafts = reactive({ texts: {}, save: () => this.saveTexts({ isQuiet: true }).catch((error) => this.explain(error)) });
        useChildSubEnv({ messageDrafts: this.drafts, cardState: this.state });
        useExternalListener(window, "beforeunload", (event) => this.unsavedTexts.length && event.preventDefault());
        onWillUpdateProps(({ card }) => (this.state.card = card));
        // The panel and the page may show one proposal side by side.
        useBus(this.env.bus, STATE_EVENT, ({ detail }) => detail.id === this.card.id && Object.assign(this.card, detail.card));
        useEffect(
            (isUnderWay) => {
                const timer = isUnderWay && browser.setInterval(() => this.refresh(), PROGRESS_MS);
                return () => browser.clearInterval(timer);
            },
            () => [this.isUnderWay]
        );
    }

    get card() {
        return this.state.card;
    }

    get skipped() {
        return this.state.skipped || this.card.skipped;
    }

    get skippedKeys() {
        return new Set(this.skipped);
    }

    /** Those of the step that waits for Continue. */
    get pausedKeys() {
        return new Set(this.waiting.flatMap(({ is_pause, keys }) => (is_pause ? keys : [])));
    }

    get isPlan() {
        return Object.keys(this.card.steps).length > 0;
    }

    get isOpen() {
        return this.card.state === "proposed" && this.card.is_own;
    }

    /** In Odoo's cron, or in a request that this card is not waiting for. */
    get isUnderWay() {
        return this.card.state === "running" || this.card.is_busy;
    }

    get needsRenewal() {
        return this.card.is_stale || this.card.is_expired;
    }

    get ticked() {
        const skipped = this.skippedKeys;
        return this.card.items.filter(({ key }) => !skipped.has(key));
    }

    get done() {
        return this.card.items.filter(({ result }) => result);
    }

    get foundItems() {
        const search = this.state.search.trim().toLowerCase();
        return search ? this.card.items.filter(({ name }) => name.toLowerCase().includes(search)) : this.card.items;
    }

    /** No message is folded away, nor what Continue would do. */
    get shownItems() {
        const paused = this.pausedKeys;
        const limit = this.isPlan && this.card.items.length < SUMMARY_FROM ? Infinity : this.state.limit;
        return this.foundItems.filter(({ key, deeds }, index) => index < limit || paused.has(key) || deeds.some(({ message }) => message));
    }

    get countLabel() {
        return _t("%s records", this.card.items.length);
    }

    get moreLabel() {
        return moreLabel(this.foundItems.length - this.shownItems.length);
    }

    get summary() {
        return summaryOf(toRaw(this.card.items));
    }

    get selections() {
        const counted = this.card.selections.map((one) => ({ ...one, count: one.keys.filter((key) => !this.skipped.includes(key)).length }));
        return counted.filter(({ count }) => count);
    }

    get waiting() {
        return this.card.questions.filter(({ state }) => state === "waiting");
    }

    get shownQuestions() {
        const questions = this.card.questions.filter(({ is_pause, state }) => !is_pause || state !== "completed");
        return [...new Set([...questions.slice(0, this.state.limit), ...this.waiting.slice(0, 1)])];
    }

    /** Whether Apply would answer a dialog, and only one, which the user may prefer to fill in. */
    get answersOneDialog() {
        const deeds = [...this.selections.map(({ deed }) => deed), ...this.ticked.flatMap(({ deeds }) => deeds)];
        return deeds.filter(({ dialog }) => dialog?.button).length === 1;
    }

    /** Not of a message that another tab has sent meanwhile. */
    get unsavedTexts() {
        const isAhead = ["proposed", "waiting"].includes(this.card.state);
        const holders = isAhead ? [...this.card.items.filter(({ result }) => !result), ...this.card.later] : [];
        const keys = new Set(holders.flatMap(({ deeds }) => deeds.map(({ message }) => message?.key)));
        return Object.entries(this.drafts.texts).filter(([key]) => keys.has(key));
    }

    get error() {
        return this.state.error || this.card.error;
    }

    /** What undo will not take back, also on records that are folded away. */
    get limits() {
        const items = this.isOpen ? this.ticked : this.done;
        const isFinal = this.isOpen && this.card.later.some(({ deeds }) => deeds.some(({ kind }) => ["button", "message"].includes(kind)));
        const ofPlan = isFinal && _t("The buttons and messages of the later steps cannot be undone, nor can the steps that they build on.");
        return [...new Set([...items.map((item) => item.no_undo), ofPlan].filter(Boolean))];
    }

    get foldedRemarks() {
        const folded = this.foundItems.slice(this.shownItems.length);
        return folded.filter(({ warnings, recipients, result }) => (result ? result.kept?.length || result.error : warnings.length || recipients.length)).length;
    }

    get status() {
        return statusOf(this.card, this.ticked, this.done);
    }

    get applyLabel() {
        const [count, total] = [this.ticked.length, this.card.items.length];
        return total > 1 && (count < total || !this.isPlan) ? _t("Apply %(count)s of %(total)s", { count, total }) : _t("Apply");
    }

    selectionLabel({ count }) {
        return count === 1 ? _t("For the ticked record") : _t("Once, for the %s records together", count);
    }

    questionTitle({ key, label }) {
        const item = this.card.items.length > 1 && this.card.items.find((one) => one.key === key);
        return item ? `${item.name}: ${label}` : label;
    }

    showMore() {
        this.state.limit += ITEMS_A_PAGE;
    }

    /** Whether the server now has each message as it stands on the card. */
    async saveTexts(options) {
        for (const [key, text] of this.unsavedTexts) {
            const { error } = await this.click("edit_message", { key, ...text }, options);
            if (error) {
                return false;
            }
            if (this.drafts.texts[key] === text) {
                delete this.drafts.texts[key];
            }
        }
        return true;
    }

    tick(items, isTicked) {
        const keys = new Set(items.map(({ key }) => key));
        const others = this.skipped.filter((key) => !keys.has(key));
        this.state.skipped = isTicked ? others : [...others, ...keys];
        this.ticking = this.sendTicks(this.state.skipped);
    }

    async sendTicks(skipped) {
        try {
            const { error } = await this.click("tick", { skipped });
            this.failedTicks += error ? 1 : 0;
        } catch (error) {
            this.failedTicks++;
            this.explain(error);
        } finally {
            if (this.state.skipped === skipped) {
                this.state.skipped = null;
            }
        }
    }

    /** Whether the server takes the ticks that are on their way. If not, the card is no longer what was clicked on. */
    async ticksArrive() {
        const failed = this.failedTicks;
        await this.ticking;
        return this.failedTicks === failed;
    }

    apply(event, opensDialog = false) {
        return this.run(event, async () => {
            if ((await this.ticksArrive()) && (await this.saveTexts()) && (await this.view.settleEdits(this.ticked))) {
                await this.click("apply", { open_dialogs: opensDialog });
                await this.afterChange(opensDialog);
            }
        });
    }

    continueDialog(event, { key, keys }, button) {
        return this.run(event, async () => {
            if ((await this.saveTexts()) && (await this.view.settleEdits(this.card.items.filter((item) => keys.includes(item.key))))) {
                await this.click("continue_dialog", { key, button });
                await this.afterChange();
            }
        });
    }

    /** A dialog that only the user can answer opens by itself. */
    async afterChange(opensDialog = false) {
        if (this.card.state === "proposed") {
            return;
        }
        await this.view.reload();
        // The steps that have run push it down.
        browser.requestAnimationFrame(() => this.root.el?.querySelector(".o_sam_continue")?.scrollIntoView({ block: "nearest" }));
        const printed = this.done.at(-1)?.result.action;
        if (printed?.type === "ir.actions.report" && this.card.state === "applied") {
            await this.sam.navigator.open(printed);
        }
        if (this.waiting.length === 1 && !this.card.error && (opensDialog || !this.waiting[0].card.buttons.length)) {
            await this.openDialog(this.waiting[0]);
        }
    }

    async openDialog({ key }) {
        const { navigator } = this.sam;
        if ((await navigator.screen.hasEditsInDialog()) && !(await navigator.mayDropDialog())) {
            return;
        }
        const action = await this.env.services.orm.call("ai.proposal", "get_dialog_action", [[this.card.id], key]);
        // The server has seen it if the dialog was confirmed. If it is still waiting, it was not.
        const onClose = async () => {
            await this.call("click", () => ({ name: "cancel_dialog", key }));
            await this.view.reload();
        };
        return this.env.services.action.doAction(action, { onClose });
    }

    undo(event) {
        return this.run(event, async () => {
            if (await this.view.settleEdits(this.done)) {
                await this.click("undo");
                this.view.forgetMessages(this.done.flatMap(({ result }) => result.removed_messages || []));
                await this.view.reload(this.done.filter(({ result }) => !result.exists));
            }
        });
    }

    /** For the buttons that change no record. They hold whatever else has happened to the card. */
    press(event, name, parameters) {
        return this.run(event, () => this.call("click", () => ({ name, ...parameters })));
    }

    async refresh() {
        if (this.isRefreshing) {
            return;
        }
        this.isRefreshing = true;
        const wasBusy = this.card.is_busy;
        // The next attempt follows in a moment.
        await this.call("get_card").catch(() => {});
        if (wasBusy && !this.isUnderWay) {
            // The other request may have ended while that card was read, which then shows nothing of its work.
            await this.call("get_card").catch(() => {});
        }
        this.isRefreshing = false;
        if (!this.isUnderWay) {
            await this.view.reload();
        }
    }

    openPage() {
        return this.sam.navigator.openRecord("ai.proposal", this.card.id);
    }

    /** It counts only for the card as this tab has shown it. */
    click(name, parameters, options) {
        return this.call("click", () => ({ name, revision: this.card.revision, ...parameters }), options);
    }

    /** One at a time, so that each knows the revision that the last one left. */
    call(method, getParameters = () => ({}), { isQuiet } = {}) {
        return this.calls.exec(async () => {
            const id = this.card.id;
            // Not the hook's service, which never answers once the panel is closed: the view must still be reloaded.
            const card = await this.env.services.orm.silent.call("ai.proposal", method, [[id]], getParameters());
            // Pressing Apply leaves the text box. If that brought in another tab's card, the same press would apply it unseen.
            if (!isQuiet || !card.error) {
                Object.assign(this.card, card);
                this.env.bus.trigger(STATE_EVENT, { id, card });
                await this.props.onChange?.(card);
            }
            return card;
        });
    }

    async run(event, work) {
        // The second half of a double click may land on a button that has only just appeared.
        if (this.state.isBusy || event.detail > 1) {
            return;
        }
        Object.assign(this.state, { isBusy: true, error: null });
        // A key that is held down must not find the next button.
        this.heading.el?.focus({ preventScroll: true });
        try {
            await work();
        } catch (error) {
            this.explain(error);
        } finally {
            this.state.isBusy = false;
        }
    }

    explain(error) {
        if (error instanceof ConnectionLostError) {
            this.state.error = _t("The connection was lost. It is safe to try again: nothing is done twice.");
        } else if (error instanceof RPCError && error.data?.name?.match(/^odoo\.(exceptions|addons)\./)) {
            this.state.error = error.data.message;
        } else {
            throw error;
        }
    }
}

registry.category("lazy_components").add("SamProposalCard", ProposalCard);
