import pytest
from driver import Driver


@pytest.fixture
def tool(tmp_path):
    """Runs the program in an empty folder."""
    return Driver(tmp_path)
