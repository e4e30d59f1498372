<?xml version="1.0" encoding="UTF-8"?>
<templates xml:space="preserve">
    <t t-name="ai_sam_base.ChatButton">
        <button type="button" class="o_sam_chat_button btn btn-primary" t-on-click="open" t-out="props.title"/>
    </t>
</templates>
