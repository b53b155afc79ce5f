"""A course's books, questions and topics, and the teacher's corrections."""
