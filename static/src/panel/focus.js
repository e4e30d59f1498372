import { onMounted, onWillUnmount, useExternalListener } from "@odoo/owl";
import { getFirstAndLastTabableElements } from "@web/core/ui/ui_service";
import { useService } from "@web/core/utils/hooks";

const TEXT_BOXES = ".o_sam_composer, .o_sam_search, .o_sam_name";

/** Many of the panel's buttons vanish or are disabled once pressed. The focus then goes to `getFallback()`, and on closing back where it was. */
export function useKeptFocus(ref, getFallback) {
    const opener = document.activeElement;
    let focused = null;
    const observer = new MutationObserver(() => {
        const isLost = focused && (!focused.isConnected || focused.disabled);
        if (isLost && [document.body, focused].includes(document.activeElement)) {
            getFallback()?.focus();
        }
    });
    const track = ({ target }) => (focused = ref.el?.contains(target) ? target : null);
    useExternalListener(window, "focusin", track);
    useExternalListener(window, "pointerdown", track, { capture: true });
    onMounted(() => observer.observe(ref.el, { childList: true, subtree: true, attributeFilter: ["disabled"] }));
    onWillUnmount(() => {
        observer.disconnect();
        if (ref.el.contains(document.activeElement)) {
            opener?.focus();
        }
    });
}

/** A view or a dialog that appears takes the focus. It does not get it from someone who is typing in the panel. */
export function useUninterruptedTyping(ref) {
    const ui = useService("ui");
    let isTyping = true;
    const track = ({ target }) => (isTyping = Boolean(target.closest?.(TEXT_BOXES)));
    // Records are still waiting only if the focus moves in the very script that has changed the page. So a screen
    // reader, which moves it without a key or a click, is not held back.
    const rendering = new MutationObserver(() => {});
    function onFocusin({ target, relatedTarget }) {
        const isLeaving = ref.el?.contains(relatedTarget) && !ref.el.contains(target);
        const isCovered = ui.isSmall && target.closest(".modal");
        if (isTyping && isLeaving && !isCovered && rendering.takeRecords().length) {
            relatedTarget.focus();
        }
    }
    useExternalListener(window, "pointerdown", track, { capture: true });
    useExternalListener(window, "keydown", track, { capture: true });
    useExternalListener(window, "focusin", onFocusin);
    onMounted(() => rendering.observe(document.body, { childList: true, subtree: true }));
    onWillUnmount(() => rendering.disconnect());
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
