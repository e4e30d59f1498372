<?xml version="1.0" encoding="utf-8"?>
<templates xml:space="preserve">
    <t t-name="ai_sam_base.ProposalOutcome">
        <div t-if="props.outcome.groups.length or props.outcome.deleted.length or props.outcome.emails.length" class="o_sam_outcome d-flex flex-column gap-1 border-top p-2">
            <div t-foreach="props.outcome.groups" t-as="group" t-key="group_index" t-att-data-kind="group.kind">
                <span t-if="group.kind === 'created'" class="badge text-bg-success me-1">Created</span>
                <span t-else="" class="badge text-bg-secondary me-1">Also changed</span>
                <span class="text-muted" t-esc="group.label"/>
                <div t-foreach="group.first" t-as="record" t-key="record.id">
                    <a t-att-href="recordUrl(group.model, record.id)" t-on-click="(event) => this.open(event, group.model, record.id)" t-esc="record.name or group.label"/>
                    <span class="text-muted ms-1" t-esc="record.facts"/>
                </div>
                <button t-if="group.ids.length > group.first.length" class="btn btn-link btn-sm p-0" t-on-click="() => this.openAll(group)">Open all: <t t-esc="group.ids.length"/></button>
            </div>
            <div t-foreach="props.outcome.deleted" t-as="group" t-key="group_index">
                <span class="badge text-bg-danger me-1">Deleted</span><span class="text-muted"><t t-esc="group.label"/>: <t t-esc="group.count"/></span>
            </div>
            <details t-if="props.outcome.emails.length" class="o_sam_emails" t-att-open="props.outcome.emails.length lte firstEmails">
                <summary>Emails: <t t-esc="props.outcome.emails.length"/></summary>
                <div t-foreach="props.outcome.emails" t-as="email" t-key="email_index">
                    <i class="fa fa-fw fa-envelope-o me-1" aria-hidden="true"/><t t-esc="email.to"/>
                    <span class="text-muted ms-1" t-esc="email.subject"/>
                </div>
            </details>
        </div>
    </t>
</templates>
