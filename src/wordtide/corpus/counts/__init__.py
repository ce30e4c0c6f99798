"""From token streams to counts by document and by period."""
