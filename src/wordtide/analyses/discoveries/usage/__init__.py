"""Words whose company changed: `change` measures and tests that, and `section` tells of it."""
