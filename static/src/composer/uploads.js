import { markRaw, toRaw } from "@odoo/owl";
import { browser } from "@web/core/browser/browser";
import { _t } from "@web/core/l10n/translation";

// The server's limits. Past the first it would hang up before the browser could hear why.
const MAX_MEGABYTES = 20;
const MAX_FILES = 5;
let nextLocalId = 1;

/** The files that wait in the composer. Each goes to the server at once, so that a refusal comes before the question. */
export class Uploads {
    constructor(orm, files = []) {
        this.deps = markRaw({ orm, requests: new Set() });
        this.files = files.map((file) => ({ ...file, localId: nextLocalId++ }));
    }

    get isBusy() {
        return this.deps.requests.size > 0;
    }

    get accepted() {
        return this.files.filter(({ error }) => !error);
    }

    /** In the form that a message and the constructor take. */
    get ready() {
        return this.files.filter(({ id }) => id).map(({ id, name, url }) => ({ id, name, url }));
    }

    async add(blob) {
        const error = this.refusal(blob);
        this.files.push({ localId: nextLocalId++, name: blob.name, error });
        if (error) {
            return;
        }
        const file = this.files.at(-1);
        const request = post(blob).then((outcome) => Object.assign(file, outcome));
        this.deps.requests.add(request);
        await request.finally(() => this.deps.requests.delete(request));
        if (!toRaw(this.files).includes(toRaw(file))) {
            await this.remove(file);
        }
    }

    refusal({ size }) {
        if (size > MAX_MEGABYTES * 2 ** 20) {
            return _t("The file is too large: the limit is %s MB.", MAX_MEGABYTES);
        }
        return this.accepted.length < MAX_FILES ? null : _t("A message takes at most %s files.", MAX_FILES);
    }

    async remove({ localId, id }) {
        this.files = this.files.filter((file) => file.localId !== localId);
        if (id) {
            await this.deps.orm.silent.call("ai.panel", "remove_file", [id]);
        }
    }

    /** Waits for those on their way. False if one was refused meanwhile: the user has yet to see that. */
    async settle() {
        const awaited = this.accepted;
        while (this.isBusy) {
            await Promise.all(this.deps.requests);
        }
        return !awaited.some(({ error }) => error);
    }

    /** Keeps only what was added since `sent` went into a message. */
    forget(sent) {
        this.files = this.accepted.filter((file) => !sent.some(({ id }) => id === file.id));
    }
}

async function post(blob) {
    const body = new FormData();
    body.append("csrf_token", odoo.csrf_token);
    body.append("file", blob);
    let response;
    try {
        response = await browser.fetch("/sam/upload", { method: "POST", body });
        if (response.headers.get("Content-Type")?.startsWith("application/json")) {
            return await response.json();
        }
    } catch {
        return { error: _t("The file did not reach Odoo. Add it again.") };
    }
    if (response.status === 413) {
        return { error: _t("The file is larger than this server accepts.") };
    }
    return { error: _t("Odoo refused the request. Your session may have expired: reload the page.") };
}
