"""Reading a receipt, and verifying it by scoring its attempts again."""
