"""`rulelawyer lsp`: the typed tree, as an editor wants it."""
