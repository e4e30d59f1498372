import { browser } from "@web/core/browser/browser";

/** On a phone the panel looks like a page, so it takes a place in the browser's history, and Back closes it. */
export class BackButton {
    href = null; // the page under the panel, while the panel has its place
    onPopped = null;

    constructor(onBack) {
        browser.addEventListener("popstate", () => {
            if (this.href) {
                const listener = this.onPopped || onBack;
                this.href = this.onPopped = null;
                skipRouteChange(false);
                listener();
            }
        });
    }

    hold() {
        if (!this.href) {
            const { state } = browser.history;
            this.href = browser.location.href;
            skipRouteChange(true);
            browser.history.pushState(state, "");
        }
    }

    /** Gives the place up. Navigate only once this has settled, or the step back would undo it. */
    async release() {
        if (this.href !== browser.location.href) {
            this.href = null;
        } else if (!this.onPopped) {
            await new Promise((resolve) => {
                this.onPopped = resolve;
                browser.history.back();
            });
        }
    }
}

/** On a step back to this entry, the router would otherwise load the view again: that drops ticks and saves a form. */
function skipRouteChange(skips) {
    browser.history.replaceState({ ...browser.history.state, skipRouteChange: skips }, "");
}
