"""The most that HCP reads. Each is well above what a law firm's files need."""

from ingestion.reading.messages import refusal

MEGABYTE = 1024 * 1024

FILE_BYTES = 200 * MEGABYTE
CHARACTERS = 10_000_000
PAGES = 3_000
OCR_PAGES = 1_000
IMAGE_PIXELS = 160_000_000
PART_BYTES = 100 * MEGABYTE  # one stream of a PDF or one part of a DOCX, unpacked
TABLE_COLUMNS = 200

ARCHIVE_FILES = 2_000
ARCHIVE_BYTES = 2_000 * MEGABYTE
ARCHIVE_DEPTH = 3
COMPRESSION_RATIO = 200

MEMORY_BYTES = 3_000 * MEGABYTE
SECONDS_A_STEP = 120  # of processor time, for one page, or a whole file that has no pages
SECONDS_A_FILE = 2 * 60 * 60


def check_size(data: bytes) -> None:
    if not data:
        raise refusal("empty")
    if len(data) > FILE_BYTES:
        raise refusal("too_large", limit=FILE_BYTES // MEGABYTE)
