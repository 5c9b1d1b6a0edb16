"""MediatR, and the mediators that are used like it."""

from theus.frameworks.spec import Framework

FRAMEWORKS = (Framework(__name__, ("csharp",), ("Handler<", ".Send", ".Publish"), query=None),)
