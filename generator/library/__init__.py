"""The checked contents of a site: its kit versions and runs, their rankings and histories, and their URLs."""
