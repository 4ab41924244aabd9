"""Measures the reader: `python -m benchmarks.reading SHARED [--skip-scans]`.

SHARED holds `documents/` with its `MANIFEST.tsv`.
"""

import argparse
import csv
import io
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import pdfplumber
import pymupdf

from ingestion.reading import UnreadableFileError, read_file, read_file_limited

LONG_PDF = "zh_civil_code_chrome.pdf"
ROUNDS = 3
_MEASURE_CHILD = """
import json, resource, sys, time
from pathlib import Path
from ingestion.reading import read_file
import ingestion.reading.pdf.document
data, started = Path(sys.argv[1]).read_bytes(), time.process_time()
read_file(data, sys.argv[1])
print(json.dumps([time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss]))
"""


def count_articles(documents: Path, skip_scans: bool) -> None:
    with (documents / "MANIFEST.tsv").open(encoding="utf-8") as manifest:
        rows = [row for row in csv.DictReader(manifest, delimiter="\t") if row["true_articles"] or not skip_scans]
    exact = []
    for row in rows:
        try:
            reading = read_file((documents / row["file"]).read_bytes(), row["file"])
        except UnreadableFileError as error:
            print(f"refused {row['file']}: {error.message.en}")
            exact += [False] if row["true_articles"] else []
            continue
        if row["true_articles"]:
            found = len({chunk.provision for chunk in reading.chunks if chunk.article})
            exact.append(found == sum(map(int, row["true_articles"].split("+"))))
            if not exact[-1]:
                print(f"{row['file']}: {found} articles, not {row['true_articles']}")
    print(f"{len(rows)} files; exact article counts: {sum(exact)} of {len(exact)}")


def extract_with_pdfplumber(data: bytes) -> None:
    with pdfplumber.open(io.BytesIO(data)) as pdf:
        for page in pdf.pages:
            page.extract_text()
            page.close()


def compare_speed(data: bytes) -> None:
    contenders: dict[str, Callable[[], object]] = {
        "pdfplumber extract_text": lambda: extract_with_pdfplumber(data),
        "read_file": lambda: read_file(data, LONG_PDF),
        "read_file_limited (with its process's start)": lambda: read_file_limited(data, LONG_PDF),
    }
    best = dict.fromkeys(contenders, float("inf"))
    for _ in range(ROUNDS):
        for name, contender in contenders.items():
            started = time.perf_counter()
            contender()
            best[name] = min(best[name], time.perf_counter() - started)
    for name, seconds in best.items():
        print(f"{name}: {seconds:.2f} s, {best['pdfplumber extract_text'] / seconds:.1f} times pdfplumber's speed")


def measure_scaling(data: bytes) -> None:
    """Each size is read in a fresh process, so that its peak memory is its own."""
    times = []
    for copies in (1, 10):
        document = pymupdf.open()
        for _ in range(copies):
            document.insert_pdf(pymupdf.open(stream=data))
        with tempfile.NamedTemporaryFile(suffix=".pdf") as file:
            file.write(document.tobytes())
            file.flush()
            child = subprocess.run([sys.executable, "-c", _MEASURE_CHILD, file.name], capture_output=True, check=True)
        seconds, kilobytes = json.loads(child.stdout)
        times.append(seconds)
        print(f"{document.page_count} pages: {seconds:.2f} s of processor time, peak {kilobytes / 1024:.0f} MB")
    print(f"ten times the pages: {times[1] / times[0]:.1f} times the time")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--skip-scans", action="store_true", help="read only the files that have an article count")
    arguments = parser.parse_args()
    documents = arguments.shared / "documents"
    data = (documents / LONG_PDF).read_bytes()
    measure_scaling(data)
    compare_speed(data)
    count_articles(documents, arguments.skip_scans)


if __name__ == "__main__":
    main()
