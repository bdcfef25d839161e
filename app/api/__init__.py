"""The public functions, one module for each command. Import them from `rulelawyer`."""
