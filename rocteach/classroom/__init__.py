"""A whole class: from the platform's download to marks, feedback and a report."""
