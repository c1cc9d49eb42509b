import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _figures_stay_off_screen():
    # Not through MPLBACKEND, which the kernels that tests start would inherit.
    import matplotlib.pyplot as plt

    plt.switch_backend("agg")
    yield
    plt.close("all")
