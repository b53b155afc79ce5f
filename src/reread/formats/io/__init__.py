"""Files, folders and archives: reading them within limits, and saving them whole."""
