import { registry } from "@web/core/registry";

registry.category("web_tour.tours").add("sam_settings", {
    steps: () => [
        { trigger: ".o_sam_test_connection", run: "click" },
        { trigger: ".o_sam_test_result.alert-danger:contains(refused the API key)", timeout: 30_000 },
        { trigger: "[name=sam_api_key] input", run: "edit sk-scripted-7f3a9c1e5b" },
        { trigger: "[name=sam_model] input", run: "edit old" },
        { content: "The endpoint's models are offered", trigger: "[name=sam_model]:has(option[value=new])" },
        { trigger: ".o_sam_test_connection", run: "click" },
        { trigger: ".o_sam_test_result.alert-warning:contains(shuts old down)", timeout: 30_000 },
        { trigger: ".o_form_button_cancel", run: "click" },
        { trigger: "[name=sam_model] input:not(:value(old))" },
    ],
});
