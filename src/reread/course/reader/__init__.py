"""What a student does in the reader."""
