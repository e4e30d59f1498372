import { Component, useEffect, useRef, useState } from "@odoo/owl";

/** A message on a card. What the user types is kept by the card, which stores it before anything is sent. */
export class ProposalMessage extends Component {
    static template = "ai_sam_base.ProposalMessage";
    static props = { message: Object, isEditable: Boolean };

    setup() {
        this.drafts = useState(this.env.messageDrafts);
        // What is typed while Apply is on its way would not be sent.
        this.cardState = useState(this.env.cardState);
        const body = useRef("body");
        // All of the text is to be read before it goes out, so it never scrolls.
        useEffect(() => {
            if (body.el) {
                body.el.style.height = "0";
                body.el.style.height = `${body.el.scrollHeight + 2}px`;
            }
        });
    }

    get text() {
        const { key, subject, body } = this.props.message;
        return this.drafts.texts[key] || { subject, body };
    }

    edit(change) {
        this.drafts.texts[this.props.message.key] = { ...this.text, ...change };
    }
}
