"""The compiled loops of `check/side_view`. No game compiles these."""
