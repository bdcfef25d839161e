"""Running the core: the interpreter, which defines it, and native code."""
