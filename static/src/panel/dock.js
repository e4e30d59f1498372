import { onMounted, onWillUnmount } from "@odoo/owl";
import { browser } from "@web/core/browser/browser";
import { MEDIAS_BREAKPOINTS, SIZES, utils } from "@web/core/ui/ui_service";
import { patch } from "@web/core/utils/patch";

// A status bar measures itself before the form has moved its chatter, so it is told twice.
const RELAYOUT_MS = 400;

const announceResize = () => window.dispatchEvent(new Event("resize"));
let docked = null;

// Odoo puts the chatter beside a form by the window's width. On a laptop, the panel would leave the sheet a third of it.
patch(utils, {
    getSize() {
        const isCramped = docked && window.innerWidth - docked.offsetWidth < MEDIAS_BREAKPOINTS[SIZES.XXL].minWidth;
        return Math.min(super.getSize(), isCramped ? SIZES.XL : SIZES.XXL);
    },
});

/** The view gives up the width of `ref`, and forms, lists and charts measure themselves again. */
export function useDock(ref) {
    function dock(element) {
        docked = element;
        document.body.classList.toggle("o_sam_docked", Boolean(element));
        announceResize();
        browser.setTimeout(announceResize, RELAYOUT_MS);
    }
    onMounted(() => dock(ref.el));
    onWillUnmount(() => dock(null));
}
