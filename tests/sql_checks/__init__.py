"""A report's figures, worked out again in SQL with none of the report's own arithmetic.

A figure comes from the rows of games and moves wherever those hold it, and otherwise from `totals`.
`tests/plain/` checks the totals themselves against plain statements of the rules.
"""
