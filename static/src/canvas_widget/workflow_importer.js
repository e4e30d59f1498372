/** Whether a text is an n8n workflow, as n8n saves it or copies its nodes. The server checks the rest. */
export function isWorkflow(text) {
    try {
        const { nodes, connections } = JSON.parse(text);
        return Array.isArray(nodes) && nodes.length > 0 && typeof connections === "object";
    } catch {
        return false;
    }
}

export const mayBeWorkflow = (file) => file.name.toLowerCase().endsWith(".json") && file.size < 20 * 2 ** 20;
