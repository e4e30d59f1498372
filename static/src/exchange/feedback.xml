<?xml version="1.0" encoding="utf-8"?>
<templates xml:space="preserve">
    <t t-name="ai_sam_base.Feedback">
        <section class="o_sam_feedback d-flex flex-column gap-2 p-2 border rounded small" aria-label="Report a wrong answer" t-on-keydown="onKeydown">
            <div>Send this to your administrators, so that they can correct it? They get your name, this question, the screen and its filter, the answer's text and its query. The rest of the conversation stays private.</div>
            <textarea class="form-control" rows="2" placeholder="What was wrong? (optional)" aria-label="What was wrong?" t-model="state.comment" t-ref="autofocus"/>
            <div class="d-flex gap-2">
                <button class="o_sam_feedback_send btn btn-primary btn-sm" t-att-disabled="state.isSending" t-on-click="send">Send</button>
                <button class="btn btn-secondary btn-sm" t-on-click="() => props.close()">Cancel</button>
            </div>
        </section>
    </t>
</templates>
