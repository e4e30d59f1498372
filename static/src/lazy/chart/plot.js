import { Component, onWillStart, useEffect, useRef } from "@odoo/owl";
import { loadBundle } from "@web/core/assets";
import { cookie } from "@web/core/browser/cookie";
import { getBorderWhite, getColor } from "@web/core/colors/colors";
import { humanNumber } from "@web/core/utils/numbers";

const MAX_LABEL_LENGTH = 18;
const MAX_LEGEND_ENTRIES = 12;

/** One canvas. Every figure and every text on it comes from the server. */
export class Plot extends Component {
    static template = "ai_sam_base.Plot";
    static props = { plot: Object, onOpen: Function };

    setup() {
        this.canvas = useRef("canvas");
        this.scheme = cookie.get("color_scheme");
        onWillStart(() => loadBundle("web.chartjs_lib"));
        useEffect(
            () => {
                const chart = new Chart(this.canvas.el, { type: this.plot.kind, data: this.data, options: this.options });
                return () => chart.destroy();
            },
            // A conversation that catches up brings the same plot as a new object.
            () => [JSON.stringify(this.plot)]
        );
    }

    get plot() {
        return this.props.plot;
    }

    get data() {
        const { kind, labels, series } = this.plot;
        const datasets = series.map(({ label, points }, index) => {
            const dataset = { label, data: points.map(({ value }) => value) };
            if (kind === "pie") {
                const backgroundColor = labels.map((_label, slice) => getColor(slice, this.scheme, labels.length));
                return { ...dataset, backgroundColor, borderColor: getBorderWhite(this.scheme) };
            }
            const color = getColor(index, this.scheme, series.length);
            return { ...dataset, backgroundColor: color, borderColor: color, maxBarThickness: 48, pointHitRadius: 10 };
        });
        return { labels: [...labels], datasets };
    }

    get options() {
        const { kind, labels, series } = this.plot;
        const color = getComputedStyle(this.canvas.el).color;
        const entries = kind === "pie" ? labels.length : series.length;
        const hasLegend = entries <= MAX_LEGEND_ENTRIES && (kind === "pie" || Boolean(series[0].label));
        return {
            color,
            animation: false,
            maintainAspectRatio: false,
            scales: kind === "pie" ? {} : this.scales(color),
            onClick: (_event, [element]) => this.open(element),
            onHover: (_event, [element]) => (this.canvas.el.style.cursor = this.pointAt(element)?.domain ? "pointer" : ""),
            plugins: {
                legend: { display: hasLegend, position: "bottom", labels: { boxWidth: 12 } },
                tooltip: { callbacks: { label: (item) => this.describe(item) } },
            },
        };
    }

    scales(color) {
        const { kind, labels, series, is_stacked } = this.plot;
        const stacked = kind === "bar" && is_stacked;
        const isWhole = series.every(({ points }) => points.every(({ value }) => Number.isInteger(value ?? 0)));
        const shortNumber = (value) => humanNumber(value, { decimals: value % (Math.abs(value) < 1000 ? 1 : 1000) ? 2 : 0 });
        return {
            x: { stacked, grid: { display: false }, ticks: { color, callback: (index) => shorten(labels[index]) } },
            y: { stacked, beginAtZero: true, ticks: { color, callback: shortNumber, precision: isWhole ? 0 : undefined } },
        };
    }

    pointAt(element) {
        return element && this.plot.series[element.datasetIndex].points[element.index];
    }

    describe({ dataset, datasetIndex, dataIndex }) {
        const { text } = this.pointAt({ datasetIndex, index: dataIndex });
        return dataset.label ? `${dataset.label}: ${text}` : text;
    }

    open(element) {
        const domain = this.pointAt(element)?.domain;
        if (domain) {
            const names = [this.plot.labels[element.index], this.plot.series[element.datasetIndex].label];
            this.props.onOpen(names.filter(Boolean).join(", "), domain);
        }
    }
}

function shorten(label) {
    return label.length > MAX_LABEL_LENGTH ? `${label.slice(0, MAX_LABEL_LENGTH - 1)}…` : label;
}
