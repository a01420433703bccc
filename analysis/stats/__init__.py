"""From totals to figures with intervals, and what sets arms apart."""
