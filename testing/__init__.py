"""Run and explore a mod's own tests."""

from ..base.exports import lazy_exports

# Every pytest run imports this package for its plugin, so nothing is loaded until it is used.
__getattr__ = lazy_exports(__name__)
