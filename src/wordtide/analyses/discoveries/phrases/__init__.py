"""Which phrases moved: `count_task` finds and counts them, `task` tests them, and `section` words the result."""
