"""Words whose company changed: `change` measures and tests that, and `task` tells of it."""
