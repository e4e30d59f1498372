import { registry } from "@web/core/registry";
import { ask, clickBar, openPanel } from "./sam_steps";

const tours = registry.category("web_tour.tours");
const LAST = ".o_sam_exchange:last";

function check(content, isTrue) {
    return { content, trigger: "body", run: ({ waitUntil }) => waitUntil(isTrue, { timeout: 20_000 }), timeout: 30_000 };
}

const hasLoaded = (name) => performance.getEntriesByType("resource").some((entry) => entry.name.includes(name));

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
        {
            content: "Download it",
            trigger: `${LAST} .o_sam_download`,
            timeout: 60_000,
            async run({ click, waitUntil }) {
                let link;
                const keep = (event) => event.target.download && ((link = event.target), event.preventDefault());
                window.addEventListener("click", keep, { capture: true });
                await click();
                await waitUntil(() => link?.download.endsWith("by Country.xlsx"), { timeout: 50_000 });
            },
        },
    ],
});

function carrying(...files) {
    const transfer = new DataTransfer();
    files.forEach((file) => transfer.items.add(file));
    return transfer;
}

function paste(content, getTransfer) {
    const event = () => new ClipboardEvent("paste", { clipboardData: getTransfer(), bubbles: true, cancelable: true });
    return { content, trigger: ".o_sam_input", run: ({ anchor }) => void anchor.dispatchEvent(event()) };
}

tours.add("sam_files", {
    steps: () => [
        ...openPanel(),
        paste("Paste an empty file", () => carrying(new File([], "empty.csv"))),
        { trigger: ".o_sam_file:contains(empty.csv):contains(is empty) .o_sam_remove_file", run: "click", timeout: 30_000 },
        {
            content: "Drop a supplier's PDF on the panel",
            trigger: ".o_sam_panel:not(:has(.o_sam_file))",
            async run({ anchor, waitFor }) {
                const bill = new File([await (await fetch("/sam_bill.pdf")).blob()], "bill.pdf");
                const options = { dataTransfer: carrying(bill), bubbles: true };
                anchor.dispatchEvent(new DragEvent("dragenter", options));
                (await waitFor(".o_sam_dropzone", { timeout: 9000 })).dispatchEvent(new DragEvent("drop", options));
            },
        },
        { trigger: ".o_sam_uploads .o_sam_file a[href]:contains(bill.pdf)", timeout: 60_000 },
        ...ask("Enter this bill"),
        { trigger: `.o_sam_panel:not(:has(.o_sam_uploads)) ${LAST} .o_sam_file:contains(bill.pdf)` },
        { trigger: `${LAST} .o_sam_answer:contains(Press Apply)` },
        { trigger: `${LAST} .o_sam_proposal_deed:contains(Attach a file):contains(bill.pdf)`, timeout: 60_000 },
        { trigger: `${LAST} .o_sam_apply:enabled`, run: "click" },
        { trigger: `${LAST} .o_sam_proposal[aria-busy=false] .o_sam_proposal_status:text(Applied)`, timeout: 60_000 },
        paste("Paste an n8n workflow", () => {
            const node = { name: "Start", type: "n8n-nodes-base.manualTrigger", typeVersion: 1, parameters: {}, position: [0, 0] };
            const transfer = new DataTransfer();
            transfer.setData("text/plain", JSON.stringify({ name: "Pasted flow", nodes: [node], connections: {} }));
            return transfer;
        }),
        { trigger: ".o_breadcrumb:contains(Pasted flow)", timeout: 30_000 },
        { trigger: ".o_sam_graph:contains(Start)", timeout: 30_000 },
    ],
});
