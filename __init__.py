"""A type checker for game rulebooks. `__init__.pyi` lists the whole public API."""

import lazy_loader

# Each name is imported when it is first used, so that a command pays only for what it runs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
