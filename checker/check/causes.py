from ..search.faults.causes import ANY_CASCADE, Cause, cause_of

__all__ = ["ANY_CASCADE", "Cause", "cause_of"]
