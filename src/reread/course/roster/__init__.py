"""Who a course's students are."""
