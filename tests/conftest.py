from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

# Hypothesis also draws on the literals of whichever modules are loaded, which would make its
# examples depend on the order of the tests.
assert callable(providers._get_local_constants)
providers._get_local_constants = providers.Constants

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
