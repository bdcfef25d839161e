from ..search.compare import THOROUGH

__all__ = ["THOROUGH"]
