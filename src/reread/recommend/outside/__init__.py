"""Reading from beyond the book. Import each module by name: only matching needs SciPy."""
