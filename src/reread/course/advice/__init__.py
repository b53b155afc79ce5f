"""What a student is shown: readings, practice, search and approved outside reading."""
