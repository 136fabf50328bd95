"""promptfoo's results: the run, its tests, each row's reply and grades, and rules that mirror its assertions."""
