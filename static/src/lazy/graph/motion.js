const animations = new WeakMap();

/**
 * Styles an element through a finished animation. Odoo's HTML editor has a `:has([style*=…])`
 * rule, so a change to any `style` attribute makes the browser restyle the whole page.
 */
export function setStyle(element, style) {
    if (!animations.has(element)) {
        const animation = element.animate(null, { fill: "forwards" });
        animations.set(element, animation);
    }
    animations.get(element).effect.setKeyframes([style, style]);
}

/** Also ends the layer that an animated `transform` gives the element. */
export function clearStyle(element) {
    animations.get(element)?.cancel();
    animations.delete(element);
}
