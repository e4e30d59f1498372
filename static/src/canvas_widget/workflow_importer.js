import { _t } from "@web/core/l10n/translation";
import { registry } from "@web/core/registry";
import { session } from "@web/session";

/** Whether a text is an n8n workflow, as n8n saves it or copies its nodes. The server checks the rest. */
function isWorkflow(text) {
    try {
        const { nodes, connections } = JSON.parse(text);
        return Array.isArray(nodes) && nodes.length > 0 && typeof connections === "object";
    } catch {
        return false;
    }
}

if (session.sam_has_canvas) {
    registry.category("sam_importers").add("workflow", {
        mayTake: (file) => file.name.toLowerCase().endsWith(".json") && file.size < 20 * 2 ** 20,
        takes: isWorkflow,
        async open({ orm, notification, sam }, text, fileName) {
            const [id] = await orm.call("canvas", "import_n8n", [text, fileName?.replace(/\.json$/i, "")]);
            notification.add(_t("That is an n8n workflow. It now has a canvas of its own."), { type: "success" });
            return sam.navigator.openRecord("canvas", id);
        },
    });
}
