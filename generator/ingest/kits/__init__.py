"""Making a new kit from cases or results: its rules, schema, controls, prompt and prose."""
