"""`rulelawyer mcp`"""

from __future__ import annotations

from ...grammar.files import optional_module
from ..run import Run


def command(run: Run) -> int:
    """Serve an AI assistant, over standard input and output. It reads games under this folder."""
    optional_module("mcp", "editors", "`rulelawyer mcp`")
    from ..mcp.server import serve

    serve()
    return 0
