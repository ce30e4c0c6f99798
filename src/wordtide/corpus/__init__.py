"""From the user's files to dated documents."""
