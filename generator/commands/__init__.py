"""What each command does, step by step. These modules join the packages below them, and print nothing."""
