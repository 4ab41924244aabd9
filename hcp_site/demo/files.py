from collections.abc import Iterator
from pathlib import Path

FOLDER = Path(__file__).with_name("documents")
# File names in the repository stay ASCII; users see the documents' own names.
NAMES = {
    "loan.pdf": "借款合同.pdf",
    "lease.docx": "房屋租赁合同.docx",
    "lease_amendment.txt": "房屋租赁合同补充协议.txt",
    "leaflet.md": "血糖仪说明书.md",
    "supply.txt": "Supply Agreement.txt",
}


def demo_files() -> Iterator[tuple[str, bytes]]:
    for stored, name in NAMES.items():
        yield name, (FOLDER / stored).read_bytes()
