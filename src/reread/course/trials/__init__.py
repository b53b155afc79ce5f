"""A trial in a course: enrolment, what each arm may be shown, and the outcomes."""
