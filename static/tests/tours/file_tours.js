import { registry } from "@web/core/registry";
import { ask, openPanel } from "./sam_steps";

const tours = registry.category("web_tour.tours");
const LAST = ".o_sam_exchange:last";

function check(content, isTrue) {
    return { content, trigger: "body", run: ({ waitUntil }) => waitUntil(isTrue, { timeout: 20_000 }), timeout: 30_000 };
}

const hasLoaded = (name) => performance.getEntriesByType("resource").some((entry) => entry.name.includes(name));

function clickBar(label) {
    return {
        content: `Click the bar of ${label}`,
        trigger: `${LAST} .o_sam_plot canvas`,
        timeout: 60_000,
        run({ anchor }) {
            const chart = Chart.getChart(anchor);
            const { x, y } = chart.getDatasetMeta(0).data[chart.data.labels.indexOf(label)].getCenterPoint();
            const { left, top } = anchor.getBoundingClientRect();
            anchor.dispatchEvent(new MouseEvent("click", { clientX: left + x, clientY: top + y, bubbles: true }));
        },
    };
}

tours.add("sam_chart", {
    steps: () => [
        ...openPanel(),
        ...ask("List these"),
        { trigger: `${LAST} .o_sam_table` },
        check("Nothing of the charts is loaded yet", () => !hasLoaded("chartjs_lib") && !hasLoaded("ai_sam_base.assets_lazy")),
        ...ask("Chart these by country"),
        clickBar("Belgium"),
        { trigger: ".o_breadcrumb:contains(by Country: Belgium)" },
        { trigger: ".o_pager_limit:text(2)" },
        check("Chart.js came on first use", () => hasLoaded("chartjs_lib")),
        { trigger: `${LAST} .o_sam_chart_switch`, run: "click" },
        { trigger: `${LAST} .o_sam_table tr:contains(France) td:text(1)` },
    ],
});
