"""Times fitting and report writing against other libraries, on one core, in one run.

    pip install ".[benchmark]"
    python -m tests.benchmarks.reports [large] [small] [again] [fit] [start] [growth] [--all-peers]

Our times include fitting and laying out. The peers are handed finished cells. WolfXL is the fastest of them;
--all-peers adds XlsxWriter and openpyxl, and some minutes.
"""

import gc
import json
import os
import pickle
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from collections import Counter
from pathlib import Path

if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np

import slr_xl

RANDOM = np.random.default_rng(2024)
REPORTS = int(os.environ.get("REPORTS", "1000"))
LARGE = 50_000
ROUNDS = 21


def data(rows):
    x = RANDOM.uniform(5, 500, rows).round(1)
    return x, (RANDOM.uniform(50, 900) + RANDOM.uniform(-3, 3) * x + RANDOM.normal(0, 150, rows)).round(2)


def seconds(work, *args):
    start = time.process_time()
    work(*args)
    return time.process_time() - start


def report(sample, path):
    slr_xl.save_report(slr_xl.fit(*sample), path)


def show(title, times):
    print(title)
    for name, taken in times.items():
        print(f"  {name:<34}{taken * 1000:>12,.3f} ms {taken / times['slr_xl']:>7.2f} times ours")


def peer_seconds(copies, folder):
    """Each peer's time to write the copies of our reports."""
    from tests.benchmarks import peers

    gc.collect()
    gc.freeze()  # The copies would otherwise slow everyone's garbage collection.
    chosen = peers.PEERS if "--all-peers" in sys.argv else ["WolfXL"]
    times = {}
    for name in chosen:
        with tempfile.TemporaryDirectory(dir=folder) as own:
            times[name] = sum(
                seconds(peers.PEERS[name], copy, Path(own, f"{number}.xlsx")) for number, copy in enumerate(copies)
            )
    return times


def small(folder):
    from tests.benchmarks import peers

    slr_xl.save_report  # noqa: B018 - imports are timed for nobody.
    sizes = RANDOM.integers(10, 61, REPORTS).tolist()
    copies, times = {}, Counter()
    for start in range(0, REPORTS, 50):  # In turns, so that a busy moment slows both sides.
        turn = {folder / f"{start + number}.xlsx": rows for number, rows in enumerate(sizes[start : start + 50])}
        times["slr_xl"] += sum(seconds(report, data(rows), path) for path, rows in turn.items())
        for path, rows in turn.items():
            if rows not in copies:  # Reading a report back is slow, and those of one size cost a peer the same.
                copies[rows] = peers.read(path)
        times.update(peer_seconds([copies[rows] for rows in turn.values()], folder))
    show(f"{REPORTS:,} reports of 10 to 60 rows", times)


def in_a_new_process(function, path):
    script = f"from tests.benchmarks.reports import *; print(json.dumps({function.__name__}(Path(sys.argv[1]))))"
    return json.loads(subprocess.check_output([sys.executable, "-c", script, path, *sys.argv[1:]]))


def our_first_calls(folder):
    slr_xl.save_report  # noqa: B018
    for path in (paths := (folder / "first.xlsx", folder / "later.xlsx")):
        path.unlink(missing_ok=True)
    first, later = (seconds(report, data(LARGE), path) for path in paths)
    status = Path("/proc/self/status")
    peak = int(status.read_text().split("VmHWM:")[1].split()[0]) // 1024 if status.exists() else 0
    return {"first": first, "later": later, "peak": peak}


def their_first_calls(folder):
    return peer_seconds([pickle.loads((folder / "copy").read_bytes())], folder)


def large(folder):
    from tests.benchmarks import peers

    in_a_new_process(our_first_calls, folder)
    (folder / "copy").write_bytes(pickle.dumps(peers.read(folder / "first.xlsx")))
    rounds = [
        in_a_new_process(our_first_calls, folder) | in_a_new_process(their_first_calls, folder) for _ in range(ROUNDS)
    ]
    theirs = {name: statistics.median(taken[name] for taken in rounds) for name in rounds[0]}
    first, later, peak = (theirs.pop(name) for name in ("first", "later", "peak"))
    show(
        f"One report of {LARGE:,} rows, each library's first call in a process, median of {ROUNDS}",
        {"slr_xl": first} | theirs,
    )
    print(f"  Our second, which reuses the layout: {later * 1000:,.0f} ms. Our process's peak memory: {peak:.0f} MB")


def write_stores(path, groups):
    lines = (
        f"S{group},{x},{y}" for group in range(groups) for x, y in zip(*data(RANDOM.integers(10, 61)), strict=True)
    )
    path.write_text("\n".join(["store,ads,sales", *lines]))
    return path


def again(folder):
    source = write_stores(folder / "stores.csv", REPORTS)
    command = [sys.executable, "-m", "slr_xl", "batch", source, "--by", "store", "-o", folder / "out", "--jobs", "1"]
    times = []
    for _ in range(2):
        began = os.times()
        subprocess.run(command, check=True, capture_output=True)
        ended = os.times()
        times.append(ended.children_user + ended.children_system - began.children_user - began.children_system)
    first, second = times
    print(f"slr-xl batch, {REPORTS:,} groups of 10 to 60 rows, whole process")
    print(f"  {first:.2f} s, and with nothing changed {second:.2f} s: {second / first:.2f} of the first")


def growth(folder):
    print("Ten times the work")
    few, many = (
        min(seconds(report, data(rows), folder / "rows.xlsx") for _ in range(3)) for rows in (LARGE, 10 * LARGE)
    )
    print(f"  {LARGE:,} and {10 * LARGE:,} rows: {few:.2f} s and {many:.2f} s, {many / few:.1f} times")
    times = []
    for groups in (REPORTS // 2, 5 * REPORTS):
        source = write_stores(folder / "stores.csv", groups)
        times.append(
            seconds(lambda source=source, groups=groups: slr_xl.batch(source, folder / str(groups), by="store", jobs=1))
        )
    few, many = times
    print(f"  {REPORTS // 2:,} and {5 * REPORTS:,} reports: {few:.2f} s and {many:.2f} s, {many / few:.1f} times")


def fit(_):
    from scipy.stats import linregress

    for rows, calls in ((30, 1000), (1_000_000, 5)):
        x, y = data(rows)
        work = {"slr_xl": lambda x=x, y=y: slr_xl.fit(x, y).p_value, "linregress": lambda x=x, y=y: linregress(x, y)}
        rounds = [
            {name: timeit.timeit(call, timer=time.process_time, number=calls) for name, call in work.items()}
            for _ in range(15)
        ]
        show(
            f"fit to the p-value, {rows:,} values",
            {name: min(taken[name] for taken in rounds) / calls for name in work},
        )


def start(folder):
    source = folder / "small.csv"
    source.write_text("\n".join(["ads,sales", *(f"{x},{y}" for x, y in zip(*data(30), strict=True))]))
    commands = {
        "slr_xl": [sys.executable, "-m", "slr_xl", "report", source],
        "import scipy.stats, openpyxl": [sys.executable, "-c", "import scipy.stats, openpyxl"],
    }
    rounds = {name: [] for name in commands}
    for _ in range(21):
        for name, command in commands.items():
            began = time.perf_counter()
            subprocess.run(command, check=True, capture_output=True)
            rounds[name].append(time.perf_counter() - began)
    show("slr-xl report, whole process, median", {name: statistics.median(taken) for name, taken in rounds.items()})


if __name__ == "__main__":
    named = [word for word in sys.argv[1:] if not word.startswith("--")]
    for part in (large, small, again, fit, start, growth):
        if part.__name__ in named or not named:
            with tempfile.TemporaryDirectory() as scratch:
                part(Path(scratch))
