import { browser } from "@web/core/browser/browser";
import { user } from "@web/core/user";
import { session } from "@web/session";

export function privateName(name) {
    return `sam.${name}.${session.db}.${user.userId}`;
}

/** Keeps a value through a reload, for this tab and this user only. */
export function remember(name, value) {
    browser.sessionStorage.setItem(privateName(name), JSON.stringify(value));
}

export function recall(name) {
    return JSON.parse(browser.sessionStorage.getItem(privateName(name)));
}
