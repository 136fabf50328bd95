"""lm-evaluation-harness's samples: the run, and rules that mirror its filters and exact match."""
