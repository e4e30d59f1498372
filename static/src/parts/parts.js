import { registry } from "@web/core/registry";

/** Components by the `type` of the part that they draw. Each gets the prop `part`. */
export const partRegistry = registry.category("sam_parts");
