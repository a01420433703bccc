import pytest

from tests.helpers.uranium import write_full_board


@pytest.fixture(scope="session")
def full_board(tmp_path_factory):
    return write_full_board(tmp_path_factory.mktemp("boards"))
