"""promptfoo's results: the run, each row's reply, its tests, and rules that mirror its assertions."""
