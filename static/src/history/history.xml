<?xml version="1.0" encoding="utf-8"?>
<templates xml:space="preserve">
    <t t-name="ai_sam_base.History">
        <div class="o_sam_history d-flex flex-column flex-grow-1 overflow-hidden">
            <div class="p-3">
                <input type="search" class="o_sam_search form-control" placeholder="Search conversations…" aria-label="Search conversations" t-ref="autofocus" t-model="state.search" t-on-input="onSearch"/>
            </div>
            <ul class="list-unstyled overflow-auto m-0">
                <li t-foreach="state.conversations" t-as="conversation" t-key="conversation.id" class="o_sam_conversation d-flex align-items-center px-2">
                    <input t-if="state.renaming === conversation.id" class="o_sam_name form-control m-2" aria-label="Name" t-ref="name" t-att-value="conversation.name" t-on-keydown="onRenameKeydown" t-on-blur="(event) => this.rename(conversation, event.target.value)"/>
                    <t t-else="">
                        <button class="o_sam_open btn btn-light flex-grow-1 fw-normal text-start overflow-hidden" t-on-click="() => sam.openConversation(conversation)">
                            <span class="d-block text-truncate" t-esc="conversation.name"/>
                            <small class="text-muted" t-esc="age(conversation)"/>
                        </button>
                        <button class="o_sam_rename btn btn-light text-muted" title="Rename" aria-label="Rename" t-on-click="() => state.renaming = conversation.id">
                            <i class="fa fa-pencil" aria-hidden="true"/>
                        </button>
                        <button class="o_sam_delete btn btn-light text-muted" title="Delete" aria-label="Delete" t-on-click="() => this.remove(conversation)">
                            <i class="fa fa-trash-o" aria-hidden="true"/>
                        </button>
                    </t>
                </li>
                <li t-if="state.hasMore" class="text-center">
                    <button class="btn btn-link" t-on-click="() => this.load(state.conversations)">Show more</button>
                </li>
                <li t-if="!state.conversations.length" class="o_sam_no_conversation text-muted px-3">No conversation found.</li>
            </ul>
        </div>
    </t>
</templates>
