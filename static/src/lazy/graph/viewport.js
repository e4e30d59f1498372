import { clamp } from "@web/core/utils/numbers";
import { GRID } from "./geometry";
import { setStyle } from "./motion";

const MIN_ZOOM = 0.04;
const MAX_ZOOM = 2.5;
const MARGIN = 64;
const NARROW = 600;
const READABLE_ZOOM = 0.7;
const MIN_DOT_SPACING = 12; // on the screen
const ZOOM_STEPS = 2 ** 17; // the sheet's reach, so that its corner falls on a whole pixel

/** Pan and zoom. It styles the elements itself, so no component renders while the view moves. */
export class Viewport {
    x = 0;
    y = 0;
    zoom = 1;

    constructor(refs) {
        this.refs = refs;
    }

    get frame() {
        return this.refs.frame.el.getBoundingClientRect();
    }

    get center() {
        const { left, top, width, height } = this.frame;
        return { clientX: left + width / 2, clientY: top + height / 2 };
    }

    toWorld({ clientX, clientY }) {
        const { left, top } = this.frame;
        return { x: (clientX - left - this.x) / this.zoom, y: (clientY - top - this.y) / this.zoom };
    }

    moveTo(x, y, zoom = this.zoom) {
        const { pan, world, overlay, sheet } = this.refs;
        if (zoom !== this.zoom) {
            const scale = { "--graph-zoom": Math.round(zoom * ZOOM_STEPS) / ZOOM_STEPS };
            const doublings = Math.max(0, Math.ceil(Math.log2(MIN_DOT_SPACING / (GRID * zoom))));
            const spacing = GRID * 2 ** doublings;
            setStyle(world.el, scale);
            setStyle(overlay.el, scale);
            setStyle(sheet.el, { ...scale, backgroundSize: `${spacing}px ${spacing}px` });
        }
        Object.assign(this, { x, y, zoom });
        // Whole pixels keep the layer sharp.
        setStyle(pan.el, { transform: `translate(${Math.round(x)}px, ${Math.round(y)}px)` });
    }

    /** Follows a pointer from one place on the screen to another. */
    panBy(from, to) {
        this.moveTo(this.x + to.clientX - from.clientX, this.y + to.clientY - from.clientY);
    }

    zoomBy(factor, pointer = this.center) {
        const fixed = this.toWorld(pointer);
        const zoom = clamp(this.zoom * factor, MIN_ZOOM, MAX_ZOOM);
        const growth = zoom - this.zoom;
        this.moveTo(this.x - fixed.x * growth, this.y - fixed.y * growth, zoom);
    }

    /** With a `start`, a narrow view shows that part at a size to read, where the whole would be too small. */
    fit(box, start) {
        const { width, height } = this.frame;
        const margin = Math.min(MARGIN, width / 16);
        const room = Math.min((width - 2 * margin) / box.width, (height - 2 * MARGIN) / box.height);
        if (start && width < NARROW && room < READABLE_ZOOM) {
            const fitsHeight = box.height * READABLE_ZOOM < height - 2 * MARGIN;
            const { y, height: extent } = fitsHeight ? box : start;
            return this.moveTo(margin - start.x * READABLE_ZOOM, height / 2 - (y + extent / 2) * READABLE_ZOOM, READABLE_ZOOM);
        }
        const zoom = clamp(room, MIN_ZOOM, 1);
        this.moveTo(
            width / 2 - (box.x + box.width / 2) * zoom,
            height / 2 - (box.y + box.height / 2) * zoom,
            zoom
        );
    }

    /** Pans as little as shows the whole box. */
    reveal(box) {
        const { width, height } = this.frame;
        const nudge = (offset, start, size, room) =>
            Math.max(
                MARGIN - start * this.zoom,
                Math.min(offset, room - MARGIN - (start + size) * this.zoom)
            );
        this.moveTo(nudge(this.x, box.x, box.width, width), nudge(this.y, box.y, box.height, height));
    }
}
