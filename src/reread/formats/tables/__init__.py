"""Rows, columns and cell values from CSV files and workbooks."""
