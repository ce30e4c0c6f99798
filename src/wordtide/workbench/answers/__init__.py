"""What the page shows. `desk` holds the open corpus, and each other module answers one kind of question."""
