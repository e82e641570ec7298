from ..crowd.conftest import listen, mover  # noqa: F401
