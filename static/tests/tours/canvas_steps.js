export const node = (name) => `.o_sam_graph_node[aria-label="${name}"]`;
export const port = (name, id) => `${node(name)} [data-port="${id}"]`;
export const parameter = (path) => `.o_sam_parameter[data-name="${path}"]`;
export const click = (trigger) => ({ trigger, run: "click" });
export const edges = (count) => ({
    trigger: count ? `.o_sam_graph_edge:count(${count})` : ".o_sam_graph:not(:has(.o_sam_graph_edge))",
});

export function middle(element) {
    const { left, top, width, height } = element.getBoundingClientRect();
    return { clientX: left + width / 2, clientY: top + height / 2 };
}

/** An event of a pointer that is down, unless `details` say otherwise. */
export function point(element, type, details) {
    element.dispatchEvent(new PointerEvent(type, { bubbles: true, isPrimary: true, buttons: 1, ...details }));
}

function gesture(element, from, to) {
    point(element, "pointerdown", from);
    element.closest("[tabindex]").focus();
    point(element, "pointermove", to);
    point(element, "pointerup", { ...to, buttons: 0 });
}

/** Drags by [x, y] pixels, or onto another element. */
export function drag(trigger, target) {
    return {
        trigger,
        run() {
            const from = middle(this.anchor);
            const to = Array.isArray(target)
                ? { clientX: from.clientX + target[0], clientY: from.clientY + target[1] }
                : middle(document.querySelector(target));
            gesture(this.anchor, from, to);
        },
    };
}

/** Drags the background to the right, and checks that the node goes along. */
export function pan(trigger, pixels) {
    return {
        trigger,
        run() {
            const from = middle(this.anchor);
            gesture(this.anchor.closest(".o_sam_graph_frame"), from, { ...from, clientX: from.clientX + pixels });
            const moved = Math.round(middle(this.anchor).clientX - from.clientX);
            if (moved !== pixels) {
                throw new Error(`The node moved ${moved} pixels, not ${pixels}`);
            }
        },
    };
}

export const press = (trigger) => drag(trigger, [0, 0]);

export function change(trigger, value) {
    return {
        trigger,
        run() {
            this.anchor.value = value;
            this.anchor.dispatchEvent(new Event("input", { bubbles: true }));
            this.anchor.dispatchEvent(new Event("change", { bubbles: true }));
        },
    };
}

export const pick = (text, type) => [
    { trigger: ".o_sam_palette_search", run: `edit ${text}` },
    click(`.o_sam_palette_item:first[data-type="n8n-nodes-base.${type}"]`),
];

// The first visit builds the bundle of the editor.
export const opened = { trigger: ".o_sam_canvas_add", timeout: 60000 };
export const saved = { trigger: ".o_sam_canvas_status[data-status=saved]" };

/** Types without leaving the input, so that no `change` event has come yet. */
export function typeOn(trigger, value) {
    return {
        trigger,
        run() {
            this.anchor.value = value;
            this.anchor.dispatchEvent(new Event("input", { bubbles: true }));
        },
    };
}

export const addOption = (label) => ({ trigger: `${parameter("options")} > div > select`, run: `selectByLabel ${label}` });
