"""Signs that a file was misread, whatever its format. Each is a `Doubt` that says what and where.

`numbering` finds gaps in printed numbers, and `garbling` finds broken letters and raw markup, in
books and banks alike. `books.checked` applies them to a book. No check changes what was read.
"""
