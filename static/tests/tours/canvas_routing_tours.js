import { registry } from "@web/core/registry";
import { addOption, change, click, node, opened, parameter, pick, port, press, saved } from "./canvas_steps";

const PRESENCE = ["exists", "notExists", "empty", "notEmpty"];
const EQUALITY = ["equals", "notEquals"];
const TEXT = ["contains", "notContains", "startsWith", "notStartsWith", "endsWith", "notEndsWith", "regex", "notRegex"];
const LENGTH = ["lengthEquals", "lengthNotEquals", "lengthGt", "lengthLt", "lengthGte", "lengthLte"];
// A type, the text that is typed to compare with, and the comparisons.
const BINARY = [
    ["string", "ab", [...EQUALITY, ...TEXT]],
    ["number", "5", ["gt", "lt", "gte", "lte", ...EQUALITY]],
    ["dateTime", "2027-03-05", ["after", "before", "afterOrEquals", "beforeOrEquals", ...EQUALITY]],
    ["boolean", "true", EQUALITY],
    ["array", "ab", ["contains", "notContains"]],
    ["array", "2", LENGTH],
];
const UNARY = [
    ["object", "", PRESENCE.toReversed()],
    ["boolean", "", ["true", "false", ...PRESENCE]],
    ...["string", "number", "dateTime", "array"].map((type) => [type, "", PRESENCE]),
];
const all = (table) => table.flatMap(([type, right, names]) => names.map((name) => [type, name, right]));
const firstOfEach = (table) => table.map(([type, right, [name]]) => [type, name, right]);
const EACH_TYPE = firstOfEach([...BINARY, UNARY[0]]);

function fill(filter, [type, name, right]) {
    const within = (selector) => `${parameter(filter)} ${selector}`;
    return [
        change(within(".o_sam_text[aria-label=Value]"), `={{ $json.body.${type}_${name} }}`),
        change(within("select[aria-label=Type]"), type),
        saved,
        change(within(`select[aria-label=Comparison]:has([value=${name}])`), name),
        ...(right ? [change(within(".o_sam_text[aria-label='Compared with']"), right)] : []),
        saved,
    ];
}

function addAfterWebhook(type, name) {
    return [
        press(port("Webhook", "out:main:0")),
        ...pick(type, type),
        change(".o_sam_node_name input", name),
        { trigger: node(name) },
    ];
}

const lenient = [
    addOption("Ignore Case"),
    { trigger: `${parameter("options.ignoreCase")} input:checked` },
    click(`${parameter("looseTypeValidation")} input`),
    saved,
];

const addIf = (name, comparison) => [
    ...addAfterWebhook("if", name),
    click(`${parameter("conditions")} .o_sam_parameter_add`),
    ...fill("conditions", comparison),
];

const addSwitch = (name, comparisons) => [
    ...addAfterWebhook("switch", name),
    ...comparisons.flatMap((comparison, index) => [
        ...(index ? [click(`${parameter("rules")} > .o_sam_parameter_add`)] : []),
        ...fill(`rules.values.${index}.conditions`, comparison),
    ]),
    addOption("Send data to all matching outputs"),
    click(`${parameter("options.allMatchingOutputs")} input`),
    saved,
];

const tours = registry.category("web_tour.tours");

tours.add("sam_canvas_build_ifs", {
    steps: () => [
        opened,
        ...EACH_TYPE.flatMap((comparison, index) => addIf(`Strict ${index}`, comparison)),
        ...EACH_TYPE.flatMap((comparison, index) => [...addIf(`Lenient ${index}`, comparison), ...lenient]),
    ],
});

tours.add("sam_canvas_build_switches", {
    steps: () => [
        opened,
        ...addSwitch("Strict binary", all(BINARY)),
        ...addSwitch("Strict unary", all(UNARY)),
        ...addSwitch("Lenient", EACH_TYPE),
        ...lenient,
    ],
});

const rule = (index) => `${parameter("rules")} > .o_sam_parameter_group:eq(${index}) > .o_sam_parameter_row_buttons`;

tours.add("sam_canvas_reorder_rules", {
    steps: () => [
        opened,
        press(node("Switch")),
        addOption("Fallback Output"),
        { trigger: `${parameter("options.fallbackOutput")} select`, run: "selectByLabel b" },
        saved,
        click(`${rule(2)} .o_sam_parameter_raise`),
        { trigger: `${parameter("rules.values.1.outputKey")} .o_sam_text:value(c)` },
        click(`${rule(0)} .o_sam_parameter_remove`),
        { trigger: ".o_notification:contains(was removed)" },
        saved,
    ],
});
