from ..search.routes import Goal, Node, Route, is_guess

__all__ = ["Goal", "Node", "Route", "is_guess"]
