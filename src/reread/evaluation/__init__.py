"""Studies: how well each part of Reread does on labelled data."""
