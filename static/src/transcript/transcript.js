import { Component, useEffect, useRef, useState } from "@odoo/owl";
import { useService } from "@web/core/utils/hooks";
import { Exchange } from "../exchange/exchange";
import { Today } from "../today/today";

const NEAR_END_PIXELS = 40;
const MARGIN_PIXELS = 8;

export class Transcript extends Component {
    static template = "ai_sam_base.Transcript";
    static components = { Exchange, Today };
    static props = { thread: Object };

    setup() {
        this.sam = useState(useService("sam"));
        this.thread = useState(this.props.thread);
        this.scroller = useRef("scroller");
        this.follows = "answer"; // or "end", or null while the user reads elsewhere
        this.thread.load();
        useEffect(
            () => {
                const observer = new ResizeObserver(() => this.follow());
                observer.observe(this.scroller.el);
                observer.observe(this.scroller.el.firstElementChild);
                return () => observer.disconnect();
            },
            () => []
        );
        useEffect(
            () => {
                this.follows = "answer";
                this.follow();
            },
            () => [this.thread.exchanges.at(-1)?.localId]
        );
    }

    /** The furthest position at which the last answer's first line shows, with as much of its question as is fair. */
    get answerStart() {
        const scroller = this.scroller.el;
        const exchange = scroller.querySelector(".o_sam_exchange:last-of-type:not([data-state=failed])");
        const answer = exchange?.querySelector(".o_sam_answer");
        if (!answer) {
            return Infinity;
        }
        const origin = scroller.getBoundingClientRect().top - scroller.scrollTop;
        const [exchangeTop, answerTop] = [exchange, answer].map((element) => element.getBoundingClientRect().top - origin);
        return Math.max(exchangeTop - MARGIN_PIXELS, answerTop - scroller.clientHeight / 4);
    }

    follow() {
        const scroller = this.scroller.el;
        if (this.follows && scroller && this.thread.exchanges.length) {
            scroller.scrollTop = Math.min(scroller.scrollHeight, this.follows === "end" ? Infinity : this.answerStart);
            this.scrollTop = scroller.scrollTop;
        }
    }

    /** Someone who has scrolled past the answer's start to its end is reading along. */
    onScroll({ target: { scrollHeight, scrollTop, clientHeight } }) {
        if (scrollTop === this.scrollTop) {
            return;
        }
        this.scrollTop = scrollTop;
        if (scrollHeight - scrollTop - clientHeight > NEAR_END_PIXELS) {
            this.follows = null;
        } else {
            this.follows = scrollTop > this.answerStart + 1 ? "end" : "answer";
        }
    }
}
