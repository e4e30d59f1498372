import { markRaw } from "@odoo/owl";
import { makeContext } from "@web/core/context";
import { Domain } from "@web/core/domain";
import { _t } from "@web/core/l10n/translation";
import { deepEqual, omit } from "@web/core/utils/objects";
import { explain } from "../chat/failure";
import { OpenView, SteeringError } from "./open_view";

// What the user would lose, or be surprised by, if it had changed since the question.
const SCREEN_KEYS = ["action_id", "model", "view_type", "search_domain", "group_by", "selected_ids", "allowed_company_ids"];
const SPINNER_DELAY_MS = 1000;

/**
 * Carries out a `view` part, or shows a source's rows, in the open view. What became of each is known to this page
 * alone, so neither another tab nor a stored conversation claims it or repeats it.
 */
export class Steering {
    outcomes = {}; // by part: the view's state `before` and its looks `after` if it was done, and any `problem`
    isBusy = false;

    constructor({ action, notification, orm, ui }, screen, navigator, isPanelOpen) {
        this.deps = markRaw({ action, notification, orm, ui, screen, navigator, isPanelOpen });
    }

    outcomeOf(part) {
        return this.outcomes[keyOf(part)];
    }

    canSteer({ model, url }) {
        const { action, screen } = this.deps;
        return Boolean(!url && action.currentController?.view?.multiRecord && screen.view?.model && screen.view.props.resModel === model);
    }

    /** Only while the view is as the part left it. Later the claim could be untrue, and going back would drop the user's own changes. */
    isApplied(part) {
        const after = this.outcomeOf(part)?.after;
        return Boolean(after) && this.canSteer(part) && after === new OpenView(this.deps.action, this.deps.screen).looks;
    }

    /** For an answer that has just come. It interrupts nothing: in doubt, the card waits for a click. */
    async follow({ parts, contextData }) {
        const part = parts.find(({ type }) => type === "view");
        if (!part) {
            return;
        }
        const { screen } = this.deps;
        const now = screen.read();
        if (!this.canSteer(part) || SCREEN_KEYS.some((key) => !deepEqual(now[key] || [], contextData?.[key] || []))) {
            this.refuse(part, _t("Your screen has changed since you asked, so I left it as it is."));
        } else if (screen.editedRow || screen.hasOpenEntry) {
            this.refuse(part, _t("You are editing something, so I left the view as it is."));
        } else {
            await this.steer(part);
        }
    }

    steer(part) {
        return this.whenSafe(part, async (view) => {
            if (part.type === "view" && part.view && !view.has(part.view)) {
                throw new SteeringError(_t("This screen has no such view."));
            }
            const before = view.state;
            try {
                await (part.type === "view" ? this.applyRequest(view, part) : this.applySource(view, part));
            } catch (error) {
                await view.restore(before);
                throw error;
            }
            this.outcomes[keyOf(part)] = { before: markRaw(before), after: view.looks };
        });
    }

    undo(part) {
        if (!this.isApplied(part)) {
            return this.refuse(part, _t("You have changed the view since, so I left it as it is."));
        }
        const { before } = this.outcomeOf(part);
        return this.whenSafe(part, async (view) => {
            await view.restore(before);
            delete this.outcomes[keyOf(part)];
        });
    }

    /** Loading the view would drop what is being typed in it, so that comes first, and nothing can be typed meanwhile. */
    async whenSafe(part, change) {
        const { action, navigator, screen, ui } = this.deps;
        if (this.isBusy || !this.canSteer(part)) {
            return;
        }
        if (screen.hasOpenEntry) {
            return this.refuse(part, _t("Finish or close what you are entering first."));
        }
        this.isBusy = true;
        try {
            const view = new OpenView(action, screen);
            await navigator.leave(async () => {
                await navigator.onLeave();
                ui.block({ delay: SPINNER_DELAY_MS });
                await change(view).finally(() => ui.unblock());
            });
        } catch (error) {
            this.refuse(part, error instanceof SteeringError ? error.message : explain(error));
        } finally {
            this.isBusy = false;
        }
    }

    refuse(part, problem) {
        this.outcomes[keyOf(part)] = { ...this.outcomeOf(part), problem };
        if (!this.deps.isPanelOpen()) {
            this.deps.notification.add(problem, { title: _t("SAM"), type: "warning" });
        }
    }

    async applyRequest(view, part) {
        const { rows, actionRows, panelDomain } = view.searchBar;
        await view.switchTo(part.view || view.type);
        // Not every view has the side panel, and its choice must neither get lost nor come back.
        const hasPanel = Boolean(view.searchBar.panelDomain);
        const carried = part.keeps_facets && panelDomain && !hasPanel ? await view.searchBar.facetsFor(panelDomain) : [];
        const base = part.keeps_facets ? rows : actionRows;
        const wanted = {
            domain: Domain.and([base, ...part.facets].map(({ domain }) => domain)).toList(),
            context: makeContext([base, ...part.facets].map(({ context }) => context)),
        };
        const showsRows = async (facets) => {
            await setFacets(view, { ...part, facets: [...carried, ...facets] }, Boolean(panelDomain) === hasPanel);
            return this.areSame(part, view.searchBar.rows, wanted);
        };
        const search = view.searchBar.state;
        let isShown = await showsRows(part.facets);
        if (!isShown && part.facets.some((facet) => facet.moving)) {
            // On a later day, "this month" is no longer the month that the card names.
            view.searchBar.restore(search);
            isShown = await showsRows(part.facets.map((facet) => omit(facet, "moving")));
        }
        if (!isShown) {
            throw new SteeringError(_t("This view cannot show exactly these rows, so I left it as it was."));
        }
        const isMeasured = !part.measure || (await view.measure(part.measure));
        const isSorted = !part.order || (await view.sort(part.order));
        const isGrouped = (part.group_by || []).every((spec, level) => view.shown.group_by[level] === spec);
        if (!isMeasured || !isSorted || !isGrouped) {
            throw new SteeringError(_t("This view cannot be arranged in that way, so I left it as it was."));
        }
    }

    /** A source stands for its rows. Its groups, measure and order come too, as far as this view has such things. */
    async applySource(view, source) {
        const { group_by, graph_groupbys, graph_measure } = source.context;
        const showsSource = async (request) => {
            await setFacets(view, { ...request, group_by: group_by || graph_groupbys, measure: graph_measure, order: source.order });
            const { search_domain, view_context } = view.shown;
            return this.areSame(source, { domain: search_domain, context: view_context }, source);
        };
        // Its own facets do, unless the search bar has changed since. Else its whole filter takes the bar's place.
        const isShown = source.facets && (await showsSource(source));
        const contexts = (source.facets || []).filter((facet) => facet.context); // such as the warehouse of a quantity
        if (!isShown && !(await showsSource({ facets: [...(await view.searchBar.facetsFor(source.domain)), ...contexts] }))) {
            throw new SteeringError(_t("This view cannot show exactly these rows. Click the source to open them."));
        }
        if (graph_measure) {
            await view.measure(graph_measure);
        }
        if (source.order) {
            await view.sort(source.order);
        }
    }

    areSame({ model }, shown, { domain, context }) {
        return this.deps.orm.silent.call("ai.panel", "are_same_rows", [model, shown, { domain, context }]);
    }
}

function setFacets(view, { facets, keeps_facets, group_by, measure, order }, keepsPanel = true) {
    return view.search((bar) => {
        if (!keeps_facets) {
            bar.clearFilters();
        } else if (group_by || measure || order) {
            bar.dissolveFavorite();
        }
        if (!keepsPanel) {
            bar.clearPanel();
        }
        facets.forEach((facet) => bar.addFilter(facet));
        if (group_by) {
            bar.groupBy(group_by);
        }
    });
}

function keyOf(part) {
    return part.id || JSON.stringify([part.label, part.domain]);
}
