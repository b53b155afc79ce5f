"""The one way in for every interface and source: read, plan, commit. See `adding.add_files`."""
