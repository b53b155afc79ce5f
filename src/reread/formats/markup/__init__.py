"""HTML, MathML and TeX, and the conversions between them."""
