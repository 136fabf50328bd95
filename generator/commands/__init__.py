"""Floor 3: what each command does, step by step. A workflow joins the floors below it, and prints nothing."""
