"""lm-evaluation-harness's samples: the run, its metrics, and rules that mirror its filters and exact match."""
