import { Component, useEffect, useRef, useState } from "@odoo/owl";
import { useService } from "@web/core/utils/hooks";
import { Exchange } from "../exchange/exchange";

const NEAR_END_PIXELS = 40;

export class Transcript extends Component {
    static template = "ai_sam_base.Transcript";
    static components = { Exchange };
    static props = { thread: Object };

    setup() {
        this.sam = useState(useService("sam"));
        this.thread = useState(this.props.thread);
        this.scroller = useRef("scroller");
        this.followsEnd = true;
        this.thread.load();
        useEffect(
            () => {
                const observer = new ResizeObserver(() => this.scrollToEnd());
                observer.observe(this.scroller.el);
                observer.observe(this.scroller.el.firstElementChild);
                return () => observer.disconnect();
            },
            () => []
        );
        useEffect(
            () => {
                this.followsEnd = true;
                this.scrollToEnd();
            },
            () => [this.thread.exchanges.at(-1)?.localId]
        );
    }

    scrollToEnd() {
        if (this.followsEnd && this.scroller.el) {
            this.scroller.el.scrollTop = this.scroller.el.scrollHeight;
        }
    }

    /** Only scrolling up stops the following: text that grows moves the end away too. */
    onScroll({ target: { scrollHeight, scrollTop, clientHeight } }) {
        const isNearEnd = scrollHeight - scrollTop - clientHeight < NEAR_END_PIXELS;
        this.followsEnd = isNearEnd || (this.followsEnd && scrollTop >= this.scrollTop);
        this.scrollTop = scrollTop;
    }
}
