"""What the page shows. Each module answers one kind of question, and `subjects` finds the hits for them all."""
