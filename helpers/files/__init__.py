"""Reading files as people really save them. Nothing here is about models, and no lesson needs you to open it.

sales, sales_file, sales_totals, sales_days   `read_sales`, and its steps in order
tables, workbooks                             a CSV or Excel file as a table of text
typed_dates, typed_numbers                    the ways in which a date or a number gets written
"""
