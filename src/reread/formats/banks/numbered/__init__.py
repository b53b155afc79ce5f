"""Questions typed one below the other, in text, Markdown, Word or PDF.

They are read in steps, a module for each: the file's `lines`, one way to write `labels` (with
their `spelling` and the `sets` of choices), the `fields` that follow a question, the answer `key`,
the `items`, and `checks` of the result.
"""
