import logging

import pytest


@pytest.fixture
def notes():
    """The warnings that a user would see."""
    said, log = [], logging.getLogger("assay")

    def keep(record):
        said.append(record.getMessage())
        return True

    log.addFilter(keep)
    yield said
    log.removeFilter(keep)
