import { onMounted, onWillUnmount, useExternalListener } from "@odoo/owl";
import { getFirstAndLastTabableElements } from "@web/core/ui/ui_service";
import { useService } from "@web/core/utils/hooks";

/** Many of the panel's buttons vanish once pressed. The focus then goes to `getFallback()`, and on closing back where it was. */
export function useKeptFocus(ref, getFallback) {
    const opener = document.activeElement;
    let focused = null;
    const observer = new MutationObserver(() => {
        if (focused && !focused.isConnected && document.activeElement === document.body) {
            getFallback()?.focus();
        }
    });
    const track = ({ target }) => (focused = ref.el?.contains(target) ? target : null);
    useExternalListener(window, "focusin", track);
    useExternalListener(window, "pointerdown", track, { capture: true });
    onMounted(() => observer.observe(ref.el, { childList: true, subtree: true }));
    onWillUnmount(() => {
        observer.disconnect();
        if (ref.el.contains(document.activeElement)) {
            opener?.focus();
        }
    });
}

/** A dialog keeps Tab to itself. With the panel beside it, Tab goes round the two. */
export function useTabBesideDialog(ref) {
    const ui = useService("ui");
    function onKeydown(event) {
        const dialog = ui.activeElement;
        if (event.key !== "Tab" || ui.isSmall || !dialog.matches?.(".modal")) {
            return;
        }
        const [from, to] = ref.el.contains(event.target) ? [ref.el, dialog] : [dialog, ref.el];
        const [exit, entry] = event.shiftKey ? [0, 1] : [1, 0];
        if (event.target === getFirstAndLastTabableElements(from)[exit]) {
            event.preventDefault();
            event.stopPropagation();
            getFirstAndLastTabableElements(to)[entry]?.focus();
        }
    }
    useExternalListener(window, "keydown", onKeydown, { capture: true });
}
