"""What is on the pages of a PDF: lines, columns, drawings and running heads."""
