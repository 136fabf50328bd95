"""The pages of cases: their statements and outputs, the matrix, the filters and the lists."""
