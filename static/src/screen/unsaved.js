import { x2ManyCommands } from "@web/core/orm_service";

const MAX_TEXT_LENGTH = 2000;

/**
 * A form's edits as Odoo would save them, less files and what the form does not show. The server decides what the model
 * may see of them. Asking commits the field being typed in, so it is done only to send a message.
 */
export async function readUnsaved(record) {
    if (await record?.isDirty()) {
        return shownValues(record, await record.getChanges({ withReadonly: true }));
    }
}

function shownValues(record, values) {
    const shown = {};
    for (const [name, value] of Object.entries(values)) {
        const { type } = record.fields[name];
        const isFile = type === "binary" && typeof value !== "object";
        if (isFile || !record.activeFields[name] || record._isInvisible(name)) {
            continue;
        }
        if (["one2many", "many2many"].includes(type)) {
            shown[name] = value.map((command) => shownCommand(record.data[name], command));
        } else if (typeof value === "string" || value instanceof String) {
            shown[name] = value.slice(0, MAX_TEXT_LENGTH);
        } else {
            shown[name] = value;
        }
    }
    return shown;
}

function shownCommand(list, command) {
    const [operation, id, values] = command;
    if (![x2ManyCommands.CREATE, x2ManyCommands.UPDATE].includes(operation)) {
        return command;
    }
    // Not `list.records`, which holds one page. A line that was never loaded has only what an onchange gave it.
    const line = list._cache[id];
    return line ? [operation, id, shownValues(line, values)] : command;
}
