"""Articles, lessons and web pages as `Resource`s, with a module for each format."""
