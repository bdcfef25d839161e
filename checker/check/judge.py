from ..search.faults import Judge, Sighting

__all__ = ["Judge", "Sighting"]
