import { _t } from "@web/core/l10n/translation";
import { ConnectionLostError, RPCError } from "@web/core/network/rpc";

/** A failed request in words. Anything else is a bug, and is thrown on. */
export function explain(error) {
    if (error instanceof ConnectionLostError) {
        return _t("The connection to Odoo was lost. Try again.");
    }
    if (error instanceof RPCError) {
        return error.data?.message || error.message;
    }
    throw error;
}
