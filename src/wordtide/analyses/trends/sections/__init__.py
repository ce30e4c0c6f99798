"""From the table of trends to findings, tables and charts."""
