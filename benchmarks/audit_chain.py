"""How fast events are appended by concurrent writers, and how fast `hcp audit` checks them."""

import argparse
import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks.database import scratch_database


def measure(events: int, writers: int) -> None:
    from django.db import connection

    from accounts.models import Project
    from audit.chain import chain_faults
    from audit.checkpoints import write_checkpoint
    from audit.log import record

    project = Project.objects.create(name="Benchmark", slug="benchmark")

    def write(writer: int) -> None:
        for number in range(events // writers):
            record(project.pk, "benchmark.written", project, actor=None, writer=writer, number=number)
        connection.close()

    started = time.perf_counter()
    with ThreadPoolExecutor(writers) as pool:
        list(pool.map(write, range(writers)))
    written = project.events.count()
    print(f"{writers} writers appended {written} events: {written / (time.perf_counter() - started):.0f} a second")

    write_checkpoint(project.pk)
    started = time.perf_counter()
    faults = list(chain_faults(project.pk))
    print(f"The audit found {len(faults)} faults: {written / (time.perf_counter() - started):.0f} events a second")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=10_000)
    parser.add_argument("--writers", type=int, default=8)
    options = parser.parse_args()
    with scratch_database():
        measure(options.events, options.writers)
