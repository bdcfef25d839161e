"""`rulelawyer lsp`"""

from __future__ import annotations

from ...grammar.files import optional_module
from ..run import Run


def command(run: Run) -> int:
    """Serve an editor, over standard input and output."""
    optional_module("pygls", "editors", "`rulelawyer lsp`")
    from ..lsp.server import serve

    serve()
    return 0
