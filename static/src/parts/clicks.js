import { useState } from "@odoo/owl";

/** For `t-on-click.capture`. The second click of a double click would hit whatever has taken its button's place. */
export function ignoreRepeat(event) {
    if (event.detail > 1) {
        event.stopPropagation();
        event.preventDefault(); // or a link, whose handler is now skipped, would load its page
    }
}

/** Runs one action at a time. Disabling a button takes a frame, in which a second click can come. */
export function useOneAtATime() {
    const state = useState({
        isBusy: false,
        async run(action) {
            if (state.isBusy) {
                return;
            }
            state.isBusy = true;
            try {
                await action();
            } finally {
                state.isBusy = false;
            }
        },
    });
    return state;
}
