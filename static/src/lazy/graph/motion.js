const effects = new WeakMap();

/**
 * Transforms an element through a finished animation. Odoo's HTML editor has `:has([style*=…])`
 * rules, so a change to any `style` attribute makes the browser restyle the whole page.
 */
export function setTransform(element, transform) {
    if (!effects.has(element)) {
        effects.set(element, element.animate(null, { fill: "forwards" }).effect);
    }
    effects.get(element).setKeyframes({ transform: [transform, transform] });
}
