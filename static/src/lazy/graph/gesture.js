const DRAG_THRESHOLD = 4;

/**
 * Follows one pointer from `pointerdown`. It ends in exactly one of the optional callbacks `click`,
 * `drop` and `cancel`, after `move` for each move. With `captor`, that element takes the pointer.
 */
export class Gesture {
    listeners = new AbortController();
    hasMoved = false;

    constructor(start, callbacks, captor) {
        Object.assign(this, { start, last: start, callbacks, captor });
        this.listen("pointermove", (ev) => this.onMove(ev));
        this.listen("pointerup", (ev) => this.release(ev));
        this.listen("pointercancel", () => this.cancel());
        const options = { signal: this.listeners.signal, capture: true };
        window.addEventListener("keydown", (ev) => this.onKeydown(ev), options);
    }

    get isActive() {
        return !this.listeners.signal.aborted;
    }

    listen(type, handler) {
        const listener = (ev) => ev.pointerId === this.start.pointerId && handler(ev);
        window.addEventListener(type, listener, { signal: this.listeners.signal });
    }

    onMove(ev) {
        if (!ev.buttons) {
            // The button came up where the page could not see it, such as in another window.
            return this.hasMoved ? this.release(this.last) : this.cancel();
        }
        this.last = ev;
        if (!this.hasMoved && distance(this.start, ev) > DRAG_THRESHOLD) {
            this.hasMoved = true;
            if (ev.isTrusted) {
                // Or each move would search every node and edge for what is under the pointer.
                this.captor?.setPointerCapture(ev.pointerId);
            }
        }
        if (this.hasMoved) {
            this.callbacks.move?.(ev);
        }
    }

    onKeydown(ev) {
        if (ev.key === "Escape") {
            ev.stopImmediatePropagation(); // or it would also end the selection, or close a dialog
            this.cancel();
        }
    }

    release(ev) {
        this.listeners.abort();
        if (this.hasMoved) {
            this.callbacks.drop?.(ev);
        } else {
            this.callbacks.click?.(ev);
        }
    }

    cancel() {
        if (this.isActive) {
            this.listeners.abort();
            this.callbacks.cancel?.();
        }
    }
}

/** Two fingers, which pan and zoom the viewport until one is lifted. */
export class Pinch {
    constructor(fingers, viewport) {
        const end = () => this.cancel();
        this.gestures = fingers.map((finger, index) => {
            const move = (ev) => {
                const before = [...fingers];
                fingers[index] = ev;
                const spread = Math.max(distance(...fingers), 1) / Math.max(distance(...before), 1);
                viewport.panBy(middle(...before), middle(...fingers));
                viewport.zoomBy(spread, middle(...fingers));
            };
            return new Gesture(finger, { move, click: end, drop: end, cancel: end });
        });
    }

    cancel() {
        this.gestures.forEach((gesture) => gesture.cancel());
    }
}

function distance(a, b) {
    return Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
}

function middle(a, b) {
    return { clientX: (a.clientX + b.clientX) / 2, clientY: (a.clientY + b.clientY) / 2 };
}
