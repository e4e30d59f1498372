<?xml version="1.0" encoding="utf-8"?>
<odoo noupdate="1">
    <record id="criteria_template_logistics" model="ai.criteria.template">
        <field name="name">Logistics Software</field>
        <field name="keywords">logistics, transport, fleet, delivery, shipping, freight, TMS</field>
        <field name="sequence">10</field>
    </record>
    <record id="criteria_template_logistics_route_optimization" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_logistics"/>
        <field name="name">Route Optimization</field>
        <field name="description">Plans multi-stop routes within time windows and vehicle capacity, and replans during the day.</field>
        <field name="importance">high</field>
        <field name="type">feature</field>
    </record>
    <record id="criteria_template_logistics_fleet_tracking" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_logistics"/>
        <field name="name">Fleet Tracking</field>
        <field name="description">Shows each vehicle's position and expected arrival time as it moves.</field>
        <field name="importance">high</field>
        <field name="type">feature</field>
    </record>
    <record id="criteria_template_logistics_driver_mobile_app" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_logistics"/>
        <field name="name">Driver Mobile App</field>
        <field name="description">Gives drivers their stops and instructions, and keeps working with no signal.</field>
        <field name="importance">medium</field>
        <field name="type">feature</field>
    </record>
    <record id="criteria_template_logistics_proof_of_delivery" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_logistics"/>
        <field name="name">Proof of Delivery</field>
        <field name="description">Records a signature, photo and time for each delivery.</field>
        <field name="importance">medium</field>
        <field name="type">feature</field>
    </record>
    <record id="criteria_template_logistics_erp_integration" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_logistics"/>
        <field name="name">ERP Integration</field>
        <field name="description">Exchanges orders, stock and invoices with the ERP through a documented API.</field>
        <field name="importance">high</field>
        <field name="type">technical</field>
    </record>
    <record id="criteria_template_logistics_driving_hours_compliance" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_logistics"/>
        <field name="name">Driving Hours Compliance</field>
        <field name="description">Plans within the legal driving and rest times, and keeps the records.</field>
        <field name="importance">medium</field>
        <field name="type">compliance</field>
    </record>

    <record id="criteria_template_crm" model="ai.criteria.template">
        <field name="name">CRM Software</field>
        <field name="keywords">CRM, customer relationship, sales, marketing</field>
        <field name="sequence">20</field>
    </record>
    <record id="criteria_template_crm_pipeline_management" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_crm"/>
        <field name="name">Pipeline Management</field>
        <field name="description">Tracks deals through stages that each team can define.</field>
        <field name="importance">high</field>
        <field name="type">feature</field>
    </record>
    <record id="criteria_template_crm_email_and_calendar_sync" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_crm"/>
        <field name="name">Email and Calendar Sync</field>
        <field name="description">Files messages and meetings under the right customer with no retyping.</field>
        <field name="importance">high</field>
        <field name="type">technical</field>
    </record>
    <record id="criteria_template_crm_sales_forecasting" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_crm"/>
        <field name="name">Sales Forecasting</field>
        <field name="description">Forecasts revenue by period, team and product from the open deals.</field>
        <field name="importance">medium</field>
        <field name="type">feature</field>
    </record>
    <record id="criteria_template_crm_duplicate_detection" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_crm"/>
        <field name="name">Duplicate Detection</field>
        <field name="description">Finds and merges repeated contacts and companies.</field>
        <field name="importance">medium</field>
        <field name="type">feature</field>
    </record>
    <record id="criteria_template_crm_consent_records" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_crm"/>
        <field name="name">Consent Records</field>
        <field name="description">Stores when and how each contact agreed to marketing, and honours opt-outs.</field>
        <field name="importance">high</field>
        <field name="type">compliance</field>
    </record>
    <record id="criteria_template_crm_ease_of_adoption" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_crm"/>
        <field name="name">Ease of Adoption</field>
        <field name="description">A salesperson can do the daily work after half a day of training.</field>
        <field name="importance">medium</field>
        <field name="type">business</field>
    </record>

    <record id="criteria_template_erp" model="ai.criteria.template">
        <field name="name">ERP and Accounting Software</field>
        <field name="keywords">ERP, accounting, finance, invoicing, bookkeeping</field>
        <field name="sequence">30</field>
    </record>
    <record id="criteria_template_erp_local_tax_rules" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_erp"/>
        <field name="name">Local Tax Rules</field>
        <field name="description">Produces the tax returns and electronic invoices that each of our countries requires.</field>
        <field name="importance">high</field>
        <field name="type">compliance</field>
    </record>
    <record id="criteria_template_erp_audit_trail" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_erp"/>
        <field name="name">Audit Trail</field>
        <field name="description">Records who changed each posted entry and when, in a log that users cannot alter.</field>
        <field name="importance">high</field>
        <field name="type">compliance</field>
    </record>
    <record id="criteria_template_erp_bank_reconciliation" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_erp"/>
        <field name="name">Bank Reconciliation</field>
        <field name="description">Imports statements and matches most payments automatically.</field>
        <field name="importance">high</field>
        <field name="type">feature</field>
    </record>
    <record id="criteria_template_erp_multi_company_consolidation" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_erp"/>
        <field name="name">Multi-Company Consolidation</field>
        <field name="description">Keeps books for several companies and currencies and reports on them together.</field>
        <field name="importance">medium</field>
        <field name="type">feature</field>
    </record>
    <record id="criteria_template_erp_data_migration" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_erp"/>
        <field name="name">Data Migration</field>
        <field name="description">Brings over master data, open items and history, with totals that reconcile.</field>
        <field name="importance">high</field>
        <field name="type">technical</field>
    </record>
    <record id="criteria_template_erp_implementation_plan" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_erp"/>
        <field name="name">Implementation Plan</field>
        <field name="description">Commits to a schedule, named roles and acceptance tests.</field>
        <field name="importance">medium</field>
        <field name="type">business</field>
    </record>

    <record id="criteria_template_hr" model="ai.criteria.template">
        <field name="name">HR and Payroll Software</field>
        <field name="keywords">HR, human resources, payroll, recruitment, HRIS</field>
        <field name="sequence">40</field>
    </record>
    <record id="criteria_template_hr_payroll_accuracy" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_hr"/>
        <field name="name">Payroll Accuracy</field>
        <field name="description">Calculates pay, tax and contributions for our countries and follows changes in the law.</field>
        <field name="importance">high</field>
        <field name="type">compliance</field>
    </record>
    <record id="criteria_template_hr_employee_self_service" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_hr"/>
        <field name="name">Employee Self-Service</field>
        <field name="description">Lets staff request leave, read payslips and update their details.</field>
        <field name="importance">high</field>
        <field name="type">feature</field>
    </record>
    <record id="criteria_template_hr_time_and_absence_tracking" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_hr"/>
        <field name="name">Time and Absence Tracking</field>
        <field name="description">Records hours and leave under our own accrual rules.</field>
        <field name="importance">medium</field>
        <field name="type">feature</field>
    </record>
    <record id="criteria_template_hr_role_based_access" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_hr"/>
        <field name="name">Role-Based Access</field>
        <field name="description">Shows salaries and personal files only to the roles that need them.</field>
        <field name="importance">high</field>
        <field name="type">compliance</field>
    </record>
    <record id="criteria_template_hr_accounting_export" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_hr"/>
        <field name="name">Accounting Export</field>
        <field name="description">Posts payroll entries to the ledger by cost centre.</field>
        <field name="importance">medium</field>
        <field name="type">technical</field>
    </record>
    <record id="criteria_template_hr_onboarding_checklists" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_hr"/>
        <field name="name">Onboarding Checklists</field>
        <field name="description">Assigns and tracks the tasks for each joiner and leaver.</field>
        <field name="importance">low</field>
        <field name="type">feature</field>
    </record>

    <record id="criteria_template_cloud" model="ai.criteria.template">
        <field name="name">Cloud Hosting</field>
        <field name="keywords">cloud, hosting, infrastructure, data centre, data center</field>
        <field name="sequence">50</field>
    </record>
    <record id="criteria_template_cloud_uptime_guarantee" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_cloud"/>
        <field name="name">Uptime Guarantee</field>
        <field name="description">Commits to monthly availability in the contract, with credits when it is missed.</field>
        <field name="importance">high</field>
        <field name="type">business</field>
    </record>
    <record id="criteria_template_cloud_disaster_recovery" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_cloud"/>
        <field name="name">Disaster Recovery</field>
        <field name="description">States and regularly tests its recovery time and the most data that can be lost.</field>
        <field name="importance">high</field>
        <field name="type">technical</field>
    </record>
    <record id="criteria_template_cloud_data_residency" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_cloud"/>
        <field name="name">Data Residency</field>
        <field name="description">Keeps data and backups in the regions that we choose.</field>
        <field name="importance">high</field>
        <field name="type">compliance</field>
    </record>
    <record id="criteria_template_cloud_data_encryption" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_cloud"/>
        <field name="name">Data Encryption</field>
        <field name="description">Encrypts data in transit and at rest, with keys that we can manage.</field>
        <field name="importance">high</field>
        <field name="type">compliance</field>
    </record>
    <record id="criteria_template_cloud_automatic_scaling" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_cloud"/>
        <field name="name">Automatic Scaling</field>
        <field name="description">Adds and removes capacity with demand, with no downtime.</field>
        <field name="importance">medium</field>
        <field name="type">technical</field>
    </record>
    <record id="criteria_template_cloud_cost_controls" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_cloud"/>
        <field name="name">Cost Controls</field>
        <field name="description">Reports spending by team and warns before a budget is passed.</field>
        <field name="importance">medium</field>
        <field name="type">business</field>
    </record>

    <record id="criteria_template_services" model="ai.criteria.template">
        <field name="name">Professional Services</field>
        <field name="keywords">consulting, consultancy, agency, outsourcing, professional services</field>
        <field name="sequence">60</field>
    </record>
    <record id="criteria_template_services_relevant_experience" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_services"/>
        <field name="name">Relevant Experience</field>
        <field name="description">Has delivered work of this kind and size in our industry in the last three years.</field>
        <field name="importance">high</field>
        <field name="type">business</field>
    </record>
    <record id="criteria_template_services_named_team" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_services"/>
        <field name="name">Named Team</field>
        <field name="description">Names the people who will do the work and replaces them only with our consent.</field>
        <field name="importance">high</field>
        <field name="type">business</field>
    </record>
    <record id="criteria_template_services_delivery_method" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_services"/>
        <field name="name">Delivery Method</field>
        <field name="description">Sets milestones, acceptance criteria and a way to handle changes of scope.</field>
        <field name="importance">medium</field>
        <field name="type">business</field>
    </record>
    <record id="criteria_template_services_ownership_of_work" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_services"/>
        <field name="name">Ownership of Work</field>
        <field name="description">Assigns to us the rights in everything made under the contract.</field>
        <field name="importance">high</field>
        <field name="type">compliance</field>
    </record>
    <record id="criteria_template_services_knowledge_transfer" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_services"/>
        <field name="name">Knowledge Transfer</field>
        <field name="description">Documents the work and trains our staff to carry it on.</field>
        <field name="importance">medium</field>
        <field name="type">business</field>
    </record>
    <record id="criteria_template_services_liability_insurance" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_services"/>
        <field name="name">Liability Insurance</field>
        <field name="description">Holds professional cover in proportion to the contract.</field>
        <field name="importance">low</field>
        <field name="type">compliance</field>
    </record>

    <record id="criteria_template_equipment" model="ai.criteria.template">
        <field name="name">Equipment and Hardware</field>
        <field name="keywords">equipment, hardware, machinery, laptops, vehicles, devices</field>
        <field name="sequence">70</field>
    </record>
    <record id="criteria_template_equipment_required_performance" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_equipment"/>
        <field name="name">Required Performance</field>
        <field name="description">Meets our stated capacity and accuracy in a trial under real conditions.</field>
        <field name="importance">high</field>
        <field name="type">technical</field>
    </record>
    <record id="criteria_template_equipment_warranty_terms" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_equipment"/>
        <field name="name">Warranty Terms</field>
        <field name="description">Covers parts and labour for at least three years, with a stated repair time.</field>
        <field name="importance">high</field>
        <field name="type">business</field>
    </record>
    <record id="criteria_template_equipment_delivery_lead_time" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_equipment"/>
        <field name="name">Delivery Lead Time</field>
        <field name="description">Commits to dates for delivery and installation.</field>
        <field name="importance">medium</field>
        <field name="type">business</field>
    </record>
    <record id="criteria_template_equipment_spare_parts_availability" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_equipment"/>
        <field name="name">Spare Parts Availability</field>
        <field name="description">Stocks parts for the expected life of the equipment.</field>
        <field name="importance">medium</field>
        <field name="type">business</field>
    </record>
    <record id="criteria_template_equipment_safety_certification" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_equipment"/>
        <field name="name">Safety Certification</field>
        <field name="description">Carries the safety marks that our markets require.</field>
        <field name="importance">high</field>
        <field name="type">compliance</field>
    </record>
    <record id="criteria_template_equipment_energy_use" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_equipment"/>
        <field name="name">Energy Use</field>
        <field name="description">States consumption in use and on standby.</field>
        <field name="importance">low</field>
        <field name="type">technical</field>
    </record>

    <record id="criteria_template_general" model="ai.criteria.template">
        <field name="name">Any Purchase</field>
        <field name="sequence">80</field>
    </record>
    <record id="criteria_template_general_total_cost_of_ownership" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_general"/>
        <field name="name">Total Cost of Ownership</field>
        <field name="description">Prices purchase, set-up, training and running costs over three years.</field>
        <field name="importance">high</field>
        <field name="type">business</field>
    </record>
    <record id="criteria_template_general_vendor_stability" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_general"/>
        <field name="name">Vendor Stability</field>
        <field name="description">Shows sound finances and a record of at least three years in this market.</field>
        <field name="importance">medium</field>
        <field name="type">business</field>
    </record>
    <record id="criteria_template_general_customer_references" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_general"/>
        <field name="name">Customer References</field>
        <field name="description">Provides references from customers of our size and industry.</field>
        <field name="importance">medium</field>
        <field name="type">business</field>
    </record>
    <record id="criteria_template_general_support_response_times" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_general"/>
        <field name="name">Support Response Times</field>
        <field name="description">Commits to response and repair times that cover our working hours.</field>
        <field name="importance">medium</field>
        <field name="type">business</field>
    </record>
    <record id="criteria_template_general_data_protection" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_general"/>
        <field name="name">Data Protection</field>
        <field name="description">Signs a data processing agreement and meets the privacy laws that bind us, such as the GDPR.</field>
        <field name="importance">high</field>
        <field name="type">compliance</field>
    </record>
    <record id="criteria_template_general_exit_terms" model="ai.criteria.template.line">
        <field name="template_id" ref="criteria_template_general"/>
        <field name="name">Exit Terms</field>
        <field name="description">Lets us leave on fair notice and take our data in an open format.</field>
        <field name="importance">medium</field>
        <field name="type">business</field>
    </record>
</odoo>
