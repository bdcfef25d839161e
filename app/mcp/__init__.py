"""`rulelawyer mcp`: an assistant drafts and translates, and the checker decides."""
