"""How long a library of short contracts takes from the first push to a sealed snapshot, through the API.

    python -m benchmarks.importing [--contracts 2000] [--beside CHECKOUT]

With `--beside`, another checkout of HCP imports the same files first, on the same machine.
"""

import argparse
import random
import sys
import tempfile
import time
from pathlib import Path

from tabulate import tabulate

from benchmarks.stack import CHECKOUT, Stack

FORM = """{service}服务合同
合同编号：FW-2026-{number:05}
甲方（委托方）：{customer}
乙方（服务方）：澜桥企业服务有限公司
第一条 服务内容
乙方在{city}市{road}路{door}号为甲方提供{service}服务。
第二条 服务期限
服务期限为{months}个月，自2026年{month}月{day}日起算。
第三条 服务费
甲方应当每年向乙方支付服务费人民币{fee}元，于收到发票后{days}日内付清。
第四条 保密
任何一方对履行本合同时知悉的对方商业秘密负有保密义务，该义务不因合同终止而消灭。
第五条 违约责任
{customer}逾期付款的，每逾期一日按未付金额的万分之{rate}支付违约金。
第六条 解除
一方提前{days}日书面通知对方的，可以解除本合同。
第七条 争议解决
因本合同发生的争议，提交{city}仲裁委员会仲裁。
"""
SYLLABLES = "安柏辰鼎峰格禾嘉凯朗茂宁鹏启锐杉泰维曦远卓澄岚舟"
CITIES = ("上海", "杭州", "成都", "武汉", "青岛", "厦门", "西安", "长沙")
SERVICES = ("保洁", "仓储", "运维", "咨询", "安保", "检测")


def contracts(count: int, seed: int = 0) -> dict[str, str]:
    """Contracts on one form, by file name. Five of the seven articles are filled in afresh for each."""
    chance, texts = random.Random(seed), {}
    for number in range(count):
        customer = f"{chance.choice(CITIES)}{''.join(chance.sample(SYLLABLES, 3))}科技有限公司"
        texts[f"服务合同-{number:05}.txt"] = FORM.format(
            number=number,
            customer=customer,
            service=chance.choice(SERVICES),
            city=chance.choice(CITIES),
            road="".join(chance.sample(SYLLABLES, 2)),
            door=chance.randint(1, 999),
            months=chance.randint(6, 60),
            month=chance.randint(1, 12),
            day=chance.randint(1, 28),
            fee=chance.randint(100, 9999) * 100,
            days=chance.randint(5, 90),
            rate=chance.choice("一二三四五"),
        )
    return texts


def processor_seconds(stack: Stack) -> float:
    """Of every process of the installation, with the children that have ended."""
    return sum(sum(process.cpu_times()[:4]) for process in stack.processes())


def time_import(checkout: Path, texts: dict[str, str]) -> tuple[float, float]:
    """Seconds on the clock, and of processor time."""
    program, environment = (sys.executable, checkout / "manage.py"), {"PYTHONPATH": str(checkout)}
    with tempfile.TemporaryDirectory() as folder, Stack(Path(folder, "home"), program, environment) as stack:
        stack.upload("warm-up.txt", FORM.encode())
        started, spent = time.perf_counter(), processor_seconds(stack)
        pushes = (
            stack.api.post("documents/", files={"file": (name, text.encode())}, headers={"Prefer": "wait=0"})
            for name, text in texts.items()
        )
        snapshot = stack.seal([push.raise_for_status().json()["id"] for push in pushes])
        seconds = time.perf_counter() - started, processor_seconds(stack) - spent
        if (status := stack.api.get(f"snapshots/{snapshot}/").json()["status"]) != "sealed":
            raise RuntimeError(f"The snapshot is {status}")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.importing", description=__doc__)
    parser.add_argument("--contracts", type=int, default=2000)
    parser.add_argument("--beside", type=Path, metavar="CHECKOUT")
    options = parser.parse_args()
    texts = contracts(options.contracts)
    checkouts = [options.beside.resolve(), CHECKOUT] if options.beside else [CHECKOUT]
    rows = [(checkout, *time_import(checkout, texts)) for checkout in checkouts]
    print(tabulate(rows, [f"{len(texts)} contracts", "Seconds", "Processor seconds"], "github", floatfmt=".1f"))


if __name__ == "__main__":
    main()
