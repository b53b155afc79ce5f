"""Optical character recognition (OCR): from a picture of a page to its words and their places.

`recognition` and the modules that it imports need the extra `ocr`. The others work without it.
"""
