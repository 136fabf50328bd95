"""The pages of cases: their inputs and outputs, the grid of verdicts, the filters and the lists."""
