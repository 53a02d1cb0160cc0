from tests.support.tables import refusal  # noqa: F401
