"""The company that a term keeps: `windows` finds it, `measures` weighs and tests it, `section` words and draws it."""
