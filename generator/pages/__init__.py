"""The site: what each page shows, its charts, its theme, and the writing of its files."""
