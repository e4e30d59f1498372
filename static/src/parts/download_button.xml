<?xml version="1.0" encoding="utf-8"?>
<templates xml:space="preserve">
    <t t-name="ai_sam_base.DownloadButton">
        <button class="o_sam_download btn btn-link btn-sm p-0 text-muted fw-normal" title="Download all the rows as a spreadsheet" t-att-disabled="state.isBusy" t-on-click="download">
            <i class="fa me-1" t-att-class="state.isBusy ? 'fa-circle-o-notch fa-spin' : 'fa-download'" aria-hidden="true"/>XLSX
        </button>
    </t>
</templates>
