"""From a run's figures to sentences, charts and one page."""
