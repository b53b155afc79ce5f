"""Links, concepts and fitted parameters, computed from what is stored."""
