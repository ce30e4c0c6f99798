"""What course a word takes. A description: nothing here is a test."""
