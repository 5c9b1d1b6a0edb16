"""Check that Theus installs without a compiler on each Python and platform.

  python benchmarks/wheels.py [PLATFORM ...]

Needs the network and uv, which, unlike pip, evaluates markers for the platform that it is given.
"""
