"""Connect a course to a learning platform, and fetch its results from there."""
