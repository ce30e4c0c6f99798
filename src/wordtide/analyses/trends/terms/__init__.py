"""The user's terms and concepts.

    finding ─▶ task, which saves their hits, counts and makeup ─▶ section, with its parts and productivity

Only the first two read text.
"""
