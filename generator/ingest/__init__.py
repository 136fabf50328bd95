"""Turning other people's files into kits and runs: tables, harnesses' logs and review sheets."""
