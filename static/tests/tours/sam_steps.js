export function openPanel() {
    return [
        { content: "Open SAM", trigger: ".o_sam_toggle", run: "click" },
        { content: "It knows where we are", trigger: ".o_sam_chip span" },
    ];
}

export function send(text) {
    return [
        { content: `Ask: ${text}`, trigger: ".o_sam_input", run: (helpers) => helpers.edit(text) },
        {
            // An earlier question may have the same text, so only a new element shows that this one was sent.
            trigger: ".o_sam_send:enabled",
            async run({ click, waitUntil }) {
                const last = () => [...document.querySelectorAll(".o_sam_exchange")].at(-1);
                const before = last();
                await click();
                await waitUntil(() => last() && last() !== before, { timeout: 9000 });
            },
        },
        { trigger: `.o_sam_exchange:last .o_sam_question:contains("${text.slice(0, 30).split('"')[0]}")` },
    ];
}

export function ask(text) {
    return [...send(text), { trigger: ".o_sam_exchange:last:not([data-state=running])", timeout: 30_000 }];
}

export function chip(text) {
    return { content: `The chip reads: ${text}`, trigger: `.o_sam_chip span:text("${text}")` };
}

export function clickBar(label) {
    return {
        content: `Click the bar of ${label}`,
        trigger: ".o_sam_exchange:last .o_sam_plot canvas",
        timeout: 60_000,
        run({ anchor }) {
            const chart = Chart.getChart(anchor);
            const { x, y } = chart.getDatasetMeta(0).data[chart.data.labels.indexOf(label)].getCenterPoint();
            const { left, top } = anchor.getBoundingClientRect();
            anchor.dispatchEvent(new MouseEvent("click", { clientX: left + x, clientY: top + y, bubbles: true }));
        },
    };
}
