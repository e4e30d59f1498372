import { clamp } from "@web/core/utils/numbers";
import { setTransform } from "./motion";

const MIN_ZOOM = 0.04;
const MAX_ZOOM = 2.5;
const MARGIN = 64;
const NARROW = 600;
const READABLE_ZOOM = 0.7;

/** Pan and zoom. It writes two CSS transforms, so no component renders while the view moves. */
export class Viewport {
    x = 0;
    y = 0;
    zoom = 1;

    constructor(frameRef, panRef, worldRef) {
        this.frameRef = frameRef;
        this.panRef = panRef;
        this.worldRef = worldRef;
    }

    get frame() {
        return this.frameRef.el.getBoundingClientRect();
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
        if (zoom !== this.zoom) {
            setTransform(this.worldRef.el, `scale(${zoom})`);
        }
        Object.assign(this, { x, y, zoom });
        // Whole pixels keep the layer sharp.
        setTransform(this.panRef.el, `translate(${Math.round(x)}px, ${Math.round(y)}px)`);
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
