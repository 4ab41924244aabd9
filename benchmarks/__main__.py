"""Runs the benchmarks one after another: python -m benchmarks FOLDER [NAME ...]

FOLDER holds `documents/` and `cases/`. docs/benchmarks.md says what each one measures.
"""

import argparse
import subprocess
import sys

READ_THE_FOLDER = ("rules", "verifier", "embedding", "reading", "search", "generation", "jira", "interfaces")
MAKE_THEIR_OWN_DATA = ("importing", "gateway", "answer_time", "review", "reports", "audit_chain", "faults")


def main() -> None:
    names = (*READ_THE_FOLDER, *MAKE_THEIR_OWN_DATA)
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(names)}; all by default")
    options = parser.parse_args()
    if unknown := set(options.names) - set(names):
        parser.error(f"no benchmark is named {', '.join(sorted(unknown))}")
    failed = []
    for name in options.names or names:
        print(f"\n## {name}", flush=True)
        # A process each, so that none inherits another's caches or memory.
        command = [sys.executable, "-m", f"benchmarks.{name}", *([options.folder] if name in READ_THE_FOLDER else [])]
        if subprocess.run(command).returncode:
            failed.append(name)
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
