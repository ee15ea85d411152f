from tests.engine.fixtures import idle_rig, rig  # noqa: F401
