"""Writers for other systems: grade metadata and property graphs."""
