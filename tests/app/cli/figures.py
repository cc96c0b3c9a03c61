#!/usr/bin/env python3
"""Holds the figures of report to each other and to the exported spans, for every recording, dump and trace.

Usage: figures.py HEDDLE
"""
import collections
import csv
import io
import json
import pathlib
import re
import statistics
import subprocess
import sys
import unittest

ROOT = pathlib.Path(__file__).resolve().parents[3]
HEDDLE = str(pathlib.Path(sys.argv.pop(1)).resolve())
UNITS = {"ns": 1e-3, "µs": 1, "ms": 1e3, "s": 1e6}


def heddle(*words):
    return subprocess.run([HEDDLE, *map(str, words)], capture_output=True, timeout=120, check=True, text=True).stdout


def times_alone(spans):
    """The time in which exactly one span ran on a GPU, by a sweep over starts and ends."""
    edges = sorted((span["gpu"], time, step, index) for index, span in enumerate(spans)
                   for time, step in ((span["start"], 1), (span["end"], -1)) if span["end"] > span["start"])
    running, last, alone = set(), 0, 0
    for _, time, step, index in edges:
        alone += time - last if len(running) == 1 else 0
        (running.add if step == 1 else running.remove)(index)
        last = time
    return alone


class Figures(unittest.TestCase):
    def shown(self, text, pattern, microseconds):
        """The time after `pattern` in the text is this one, to the digits shown."""
        digits, unit = re.search(pattern + r" ([0-9.]+) (ns|µs|ms|s)\b", text).groups()
        half_step = 0.501 * 10 ** -len(digits.partition(".")[2]) * UNITS[unit]
        self.assertAlmostEqual(float(digits) * UNITS[unit], microseconds, delta=half_step, msg=pattern)

    def hold_graphs(self, report, spans):
        launches = collections.defaultdict(lambda: collections.defaultdict(list))
        for span in spans:
            launches[span["graph"]][span["launch"]].append(span)
        for graph in report["graphs"]:
            lengths = {int(number): (max(s["end"] for s in own) - min(s["start"] for s in own)) / 1000
                       for number, own in launches[graph["name"]].items()}
            self.assertEqual(len(lengths), graph["traced_launches"])
            if not lengths:
                self.assertEqual([graph[key] for key in ("min_us", "median_us", "p99_us", "slowest_us")], [None] * 4)
                continue
            self.assertAlmostEqual(graph["min_us"], min(lengths.values()), 2)
            self.assertAlmostEqual(graph["slowest_us"], max(lengths.values()), 2)
            self.assertAlmostEqual(graph["slowest_us"], lengths[graph["slowest_launch"]], 2)
            if graph["interrupted_launches"] == 0:
                self.assertAlmostEqual(graph["median_us"], statistics.median(lengths.values()), 2)
            if graph["name"] == report["graph"]:
                self.assertEqual(graph["median_us"], report["traced_total"]["median_us"])
                self.assertLessEqual(report["launch_busy_us"], lengths[report["launch"]] + 0.002)

    def hold_kernels(self, report, spans):
        total = lambda key: sum(row[key] for row in report["kernel_totals"])
        self.assertEqual(total("count"), len(spans))
        self.assertAlmostEqual(total("reported_us"), sum(s["end"] - s["start"] for s in spans) / 1000, 1)
        if len({span["gpu"] for span in spans}) == 1:
            self.assertAlmostEqual(total("added_us"), report["gpu_busy_us"], 1)
        self.assertAlmostEqual(total("alone_us"), times_alone(spans) / 1000, 1)

    def hold_text(self, report, text):
        if steps := report["steps"]:
            self.assertAlmostEqual(sum(part["time_us"] for part in steps["parts"]), steps["median_us"], 2)
            self.assertAlmostEqual(steps["median_us"] - steps["profiler_us"], steps["median_without_profiler_us"], 2)
            self.shown(text, "A step of .*? takes", steps["median_us"])
            if steps["gpu_busy_us"] is not None:
                self.shown(text, "The GPU works for", steps["gpu_busy_us"])
        if causes := report["idle"]["causes"]:
            self.shown(text, "The GPU was idle for", sum(cause["total_us"] for cause in causes))
        if report["traced_total"]:
            self.shown(text, "Traced", report["traced_total"]["median_us"])
            self.shown(text, 'A launch of ".*?" takes', report["traced_total"]["median_us"])

    def test_outputs_agree(self):
        files = [path for folder in ("tests/data", "resources/examples") for path in sorted((ROOT / folder).rglob("*"))
                 if path.name.endswith((".hrec", ".json.gz"))]
        programs = 0
        for path in files:
            report = json.loads(heddle("report", "--json", path))
            if "graphs" not in report:
                continue
            programs += 1
            with self.subTest(path.name):
                spans = []
                for row in csv.DictReader(io.StringIO(heddle("export", path, "--to", "csv", "-o", "-"))) if report["kernel_totals"] else ():
                    start = round(float(row["start_us"]) * 1000)
                    spans.append({"start": start, "end": start + round(float(row["duration_us"]) * 1000),
                                  "gpu": (row["process"], row["device"]), "graph": row["graph"].removeprefix("'"),
                                  "launch": row["launch"]})
                self.hold_graphs(report, spans)
                self.hold_kernels(report, spans)
                self.hold_text(report, " ".join(heddle("report", path).split()))
        self.assertGreater(programs, 50)


unittest.main()
