"""Sidekiq and Active Job."""

from theus.frameworks.spec import Framework

FRAMEWORKS = (Framework(__name__, ("ruby",), (".perform_",), query=None),)
