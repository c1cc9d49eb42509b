"""From one notebook to its marks and feedback."""
