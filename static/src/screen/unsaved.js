import { x2ManyCommands } from "@web/core/orm_service";

const MAX_TEXT_LENGTH = 2000;
const ALWAYS = ["1", "True"];

/**
 * A form's edits as Odoo would save them, less files and what the form does not show. The server decides what the model
 * may see of them. Asking commits the field being typed in, so it is done only to send a message.
 */
export async function readUnsaved(record, archInfo) {
    if (await record?.isDirty()) {
        return shownValues(record, await record.getChanges({ withReadonly: true }), [archInfo]);
    }
}

function shownValues(record, values, archInfos) {
    const allNodes = archInfos.flatMap((archInfo) => Object.values(archInfo?.fieldNodes || {}));
    const shown = {};
    for (const [name, value] of Object.entries(values)) {
        const { type } = record.fields[name];
        const nodes = allNodes.filter((node) => node.name === name);
        const isFile = type === "binary" && typeof value !== "object";
        if (isFile || !isShown(record, name, nodes)) {
            continue;
        }
        if (["one2many", "many2many"].includes(type)) {
            const subviews = nodes.flatMap((node) => Object.values(node.views || {}));
            shown[name] = value.map((command) => shownCommand(record.data[name], command, subviews));
        } else if (typeof value === "string" || value instanceof String) {
            shown[name] = value.slice(0, MAX_TEXT_LENGTH);
        } else {
            shown[name] = value;
        }
    }
    return shown;
}

/** A widget loads further fields for its own use. They are read-only, and have no place of their own in the view. */
function isShown(record, name, nodes) {
    if (!record.activeFields[name] || record._isInvisible(name)) {
        return false;
    }
    const hasPlace = nodes.some((node) => ![node.invisible, node.column_invisible].some((flag) => ALWAYS.includes(flag)));
    return hasPlace || !record._isReadonly(name);
}

function shownCommand(list, command, archInfos) {
    const [operation, id, values] = command;
    if (![x2ManyCommands.CREATE, x2ManyCommands.UPDATE].includes(operation)) {
        return command;
    }
    // Not `list.records`, which holds one page. A line that was never loaded has only what an onchange gave it.
    const line = list._cache[id];
    return line ? [operation, id, shownValues(line, values, archInfos)] : command;
}
