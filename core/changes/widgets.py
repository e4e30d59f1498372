"""The widgets of Odoo's client that do more than show a value and take one."""

# They hold a fraction, and show it in per cent.
PERCENTAGES = ("percentage",)
# They hold hours, and show them as a clock does.
CLOCKS = ("float_time", "float_time_selection", "mrp_timer")
# They hold hours, and show hours or days as the company prefers.
DURATIONS = ("timesheet_uom", "timesheet_uom_no_toggle", "timesheet_duration_uom")
# They pick a template's variant, and open a dialog for a product that has choices.
PRODUCT_PICKERS = ("sol_product_many2one", "pol_product_many2one")
# They share a line out among analytic accounts.
DISTRIBUTIONS = ("analytic_distribution",)
# They tell a count of nothing from no count, by a flag beside it.
COUNTS = ("counted_quantity_widget",)
# The values of ``display_type`` for which a list of lines shows the text alone.
TEXT_LINES = ("line_section", "line_subsection", "line_note")
# Their numbers mean nothing to a reader, and a new record's colour is drawn at random.
UNTOLD = ("handle", "color", "color_picker", "kanban_color_picker")
