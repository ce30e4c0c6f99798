"""The shares of competing forms over time.

counts ─▶ fitting (firth, models) ─▶ errors ─▶ shapes, rates, nesting
      └─▶ shares, increments
"""
