import { getActiveHotkey } from "@web/core/hotkeys/hotkey_service";

export const TOGGLE_HOTKEY = "alt+shift+s";

/** Odoo's hotkeys would act on the view behind: Escape discards a form, and Ctrl+Enter confirms a dialog. */
export function keepFromView(event) {
    if (getActiveHotkey(event) === TOGGLE_HOTKEY) {
        return;
    }
    event.stopPropagation();
    // The browser presses these by itself. Odoo disarms them in the same way, but only on a key that reaches it.
    for (const element of document.querySelectorAll("[accesskey]")) {
        element.dataset.hotkey = element.accessKey;
        element.removeAttribute("accesskey");
    }
}
