import { browser } from "@web/core/browser/browser";
import { ConnectionLostError } from "@web/core/network/rpc";
import { Deferred } from "@web/core/utils/concurrency";

const RETRY_MS = 2000;

/**
 * Runs tasks one at a time, and tries again for as long as the server cannot be reached.
 * A task is `{run, isEdit?}`, and its `run` resolves to the reason of a refusal, or to nothing.
 */
export class Outbox {
    tasks = [];
    isOffline = false;

    constructor(onChange) {
        this.onChange = onChange;
        this.wentOffline = new Deferred();
    }

    get edits() {
        return this.tasks.filter(({ isEdit }) => isEdit);
    }

    add(task) {
        task.done = new Deferred();
        this.tasks.push(task);
        this.onChange(this);
        if (this.tasks.length === 1) {
            this.work();
        }
        return task.done;
    }

    /** Gives up the edits behind the running task, and tells how many there were. */
    abandon(reason) {
        const dropped = this.tasks.slice(1).filter(({ isEdit }) => isEdit);
        this.tasks = this.tasks.filter((task) => !dropped.includes(task));
        dropped.forEach(({ done }) => done.resolve(reason));
        return dropped.length;
    }

    /** Resolves to whether all that waits now was saved, once `others` are done too. Offline, that is known at once. */
    async settle(others) {
        const answered = Promise.all([...this.edits.map(({ done }) => done), ...others]);
        const isSaved = answered.then((refusals) => !refusals.some(Boolean)).catch(() => false);
        return this.edits.length ? Promise.race([isSaved, this.wentOffline]) : isSaved;
    }

    async work() {
        while (this.tasks.length) {
            const [task] = this.tasks;
            try {
                task.done.resolve(await task.run());
            } catch (error) {
                if (error instanceof ConnectionLostError) {
                    this.setOffline(true);
                    await new Promise((resolve) => browser.setTimeout(resolve, RETRY_MS));
                    continue;
                }
                task.done.reject(error);
            }
            this.tasks.shift();
            this.setOffline(false);
        }
    }

    setOffline(isOffline) {
        if (isOffline) {
            this.wentOffline.resolve(false);
        } else if (this.isOffline) {
            this.wentOffline = new Deferred();
        }
        this.isOffline = isOffline;
        this.onChange(this);
    }
}
