from tests.builder.conftest import services  # noqa: F401
