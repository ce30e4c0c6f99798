"""The shares of competing forms over time.

counts ─▶ weights ─▶ fitting (firth, models) ─▶ errors ─▶ shapes, rates, nesting
      │          └─▶ shares ─▶ steps ─▶ course ─────────────┘
      └─▶ increments

`course` says what the data do, and `shapes` whether a simple curve describes that.
"""
