"""A design as a page to print: its rules, hint table, score sheet and cards."""
