import { registry } from "@web/core/registry";

registry.category("web_tour.tours").add("sam_mcp_connect", {
    steps: () => [
        { trigger: ".modal [name=name] input", run: "edit Laptop" },
        { trigger: ".modal [name=sam_scope] input", run: "click" },
        { trigger: ".o_select_menu_item:contains(that reads):not(:contains(proposes))", run: "click" },
        { trigger: ".modal button[name=make_key]", run: "click" },
        { trigger: ".modal [name=password] input", run: "edit sam_user" },
        { trigger: ".modal button[name=run_check]", run: "click" },
        { trigger: `.modal [name=sam_mcp_claude]:contains(claude mcp add):contains(${location.origin}/sam/mcp):contains(Bearer)` },
        { trigger: ".modal .nav-link:contains(VS Code)", run: "click" },
        { trigger: ".modal [name=sam_mcp_vscode]:contains(servers)" },
        { trigger: ".modal button:contains(Done)", run: "click" },
        { trigger: "body:not(:has(.modal))" },
    ],
});
