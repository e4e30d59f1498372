import { _t } from "@web/core/l10n/translation";
import { useEnv } from "@odoo/owl";
import { useService } from "@web/core/utils/hooks";
import { FormViewDialog } from "@web/views/view_dialogs/form_view_dialog";

/** Opens the dialog in which a pinned answer is named, shared and scheduled. It resolves once that is closed. */
export function usePinEditor() {
    const [env, dialog] = [useEnv(), useService("dialog")];
    return (resId) => {
        const props = {
            title: _t("Pinned Answer"),
            resModel: "ai.sam.question",
            resId,
            size: "md",
            canExpand: false,
            onRecordSaved: () => env.bus.trigger("SAM:PINS_CHANGED", { questionId: resId }),
        };
        return new Promise((onClose) => dialog.add(FormViewDialog, props, { onClose }));
    };
}
