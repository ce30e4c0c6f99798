"""Files that hold many documents each: tables, JSON, citations and the downloads of news databases."""
