"""Read maths as books print it and students type it, and compare it. None is run as code."""
