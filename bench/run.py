"""Runs the benchmarks: all of them, or `run.py NAME [ARGUMENT...]` for the script bench/NAME.py."""

import subprocess
import sys
from pathlib import Path


def main(words: list[str]) -> int:
    here = Path(__file__).resolve()
    scripts = {path.stem: path for path in sorted(here.parent.glob("[a-z]*.py")) if path != here}
    if words and words[0] not in scripts:
        print(f"usage: run.py [{' | '.join(scripts)}] [ARGUMENT...]", file=sys.stderr)
        return 2
    failed = []
    for name in words[:1] or scripts:
        print(f"\n# {name}\n", flush=True)
        if subprocess.run([sys.executable, scripts[name], *words[1:]], check=False).returncode:
            failed.append(name)
    if failed:
        print(f"failed: {', '.join(failed)}", file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
