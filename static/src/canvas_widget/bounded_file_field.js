import { _t } from "@web/core/l10n/translation";
import { registry } from "@web/core/registry";
import { BinaryField, binaryField } from "@web/views/fields/binary/binary_field";

/** Refuses a file over `megabytes` before it is sent, since Odoo holds a request in memory several times. */
class BoundedFileField extends BinaryField {
    static props = { ...BinaryField.props, megabytes: Number };

    update(file) {
        const limit = this.props.megabytes;
        if (file.size > limit * 1024 * 1024) {
            this.notification.add(_t("The file is too large: the limit is %(limit)s MB.", { limit }), { type: "danger" });
            return;
        }
        return super.update(file);
    }
}

registry.category("fields").add("sam_bounded_file", {
    ...binaryField,
    component: BoundedFileField,
    extractProps: (info) => ({ ...binaryField.extractProps(info), megabytes: info.options.megabytes }),
});
