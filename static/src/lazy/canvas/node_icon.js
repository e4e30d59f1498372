import { Component } from "@odoo/owl";

// n8n keeps the icons of its built-in nodes in its own editor, so the nearest of Odoo's stand in.
const GLYPHS = [
    [/^unknown$/, "question"],
    [/:if$|switch|selector|classifier/, "map-signs"],
    [/webhook|sse-/, "bolt"],
    [/http|ftp|network/, "globe"],
    [/edit-fields|pen$|rename/, "pencil"],
    [/manual|play/, "mouse-pointer"],
    [/schedule|clock|time|calendar/, "clock-o"],
    [/wait|hourglass/, "hourglass-half"],
    [/chat|comments/, "comments"],
    [/agent|robot|ai-|think/, "magic"],
    [/chain/, "link"],
    [/code|html|xml|markdown|parser/, "code"],
    [/command|ssh/, "terminal"],
    [/filter|limit|duplicates/, "filter"],
    [/merge|aggregate|summarize|compare/, "compress"],
    [/split|cut/, "scissors"],
    [/loop|exchange/, "refresh"],
    [/sort/, "sort-amount-asc"],
    [/error/, "exclamation-triangle"],
    [/memory|vector|data/, "database"],
    [/mail|inbox/, "envelope"],
    [/file|compression/, "file-o"],
    [/workflow/, "sitemap"],
    [/form/, "list-alt"],
    [/sticky/, "sticky-note-o"],
    [/rss/, "rss"],
    [/operation|arrow/, "arrow-right"],
];

export class NodeIcon extends Component {
    static template = "ai_sam_base.NodeIcon";
    static props = { look: Object };

    get glyph() {
        return GLYPHS.find(([pattern]) => pattern.test(this.props.look.glyph))?.[1] || "cube";
    }
}
