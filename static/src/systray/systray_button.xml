<?xml version="1.0" encoding="utf-8"?>
<templates xml:space="preserve">
    <t t-name="ai_sam_base.SystrayButton">
        <button class="o_sam_toggle o_nav_entry px-2 border-0" title="Ask SAM (Alt+Shift+S)" aria-label="Ask SAM" aria-keyshortcuts="Alt+Shift+S" t-att-aria-expanded="sam.isOpen ? 'true' : 'false'" t-on-click="() => sam.toggle()">
            <i class="fa fa-lg fa-magic" aria-hidden="true"/>
        </button>
    </t>
</templates>
