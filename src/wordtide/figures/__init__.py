"""Drawing. Nothing here computes a statistic."""
