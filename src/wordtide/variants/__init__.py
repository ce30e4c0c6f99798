"""Change in the choice between competing forms."""
