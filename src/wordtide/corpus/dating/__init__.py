"""Where dates are written, and which period each falls in."""
