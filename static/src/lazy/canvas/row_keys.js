import { uniqueId } from "@web/core/utils/functions";

const sameList = (path) => JSON.stringify(path);

/** The keys of a list's rows once `change` has been made to it. */
function afterChange(keys, list, { kind, path }) {
    if (kind === "append") {
        return sameList(path) === list ? [...keys, uniqueId("row_")] : keys;
    }
    const index = sameList(path.slice(0, -1)) === list ? keys.indexOf(path.at(-1).row) : -1;
    if (index < 0 || kind === "set") {
        return keys;
    }
    const others = keys.toSpliced(index, 1);
    return kind === "raise" ? others.toSpliced(Math.max(index - 1, 0), 0, keys[index]) : others;
}

/**
 * n8n gives most rows no id, so the form gives each a key. Its paths start with the id of the node. In them a
 * row is `{row: key}`, which means the same row while earlier changes are still on their way.
 */
export class RowKeys {
    lists = new Map();

    keysOf(path, count) {
        const list = sameList(path);
        if (this.lists.get(list)?.length !== count) {
            this.lists.set(list, Array.from({ length: count }, () => uniqueId("row_")));
        }
        return this.lists.get(list);
    }

    /** The path as the server will count after the `waiting` changes, or null if its row will be gone. */
    resolve(path, waiting) {
        const resolved = path.map((part, depth) => {
            if (!part.row) {
                return part;
            }
            const list = sameList(path.slice(0, depth));
            const keys = waiting.reduce((keys, change) => afterChange(keys, list, change), this.lists.get(list) || []);
            return keys.indexOf(part.row);
        });
        return resolved.includes(-1) ? null : resolved;
    }

    apply(change) {
        for (const [list, keys] of this.lists) {
            this.lists.set(list, afterChange(keys, list, change));
        }
    }

    /** Of all nodes but one. */
    forget({ except }) {
        for (const list of this.lists.keys()) {
            if (JSON.parse(list)[0] !== except) {
                this.lists.delete(list);
            }
        }
    }
}
