#!/usr/bin/env python3
"""Holds packaging/test-gpu to its schedule and its report, with shell scripts in place of the test programs."""
import os
import pathlib
import shutil
import subprocess
import tempfile
import unittest

SCRIPT = pathlib.Path(__file__).resolve().parents[2] / "packaging/test-gpu"
PIPELINE = "thePipelineOverlapsCopiesWithKernels"
SUITES = ["ATest", "BTest", "CallTest", "OverlapTest", "RandomEditTest", "SoakTest", "ZTest"]
# ATest and BTest each wait for the other to start, so they pass only side by side.
STAND_IN = f"""#!/bin/sh
[ "$2" = -functions ] && printf 'first()\\n{PIPELINE}()\\nlast()\\n' && exit
echo "start ${{0##*/}} $*" >>"$EVENTS"
case $1 in [AB]Test)
    for _ in $(seq 200); do [ "$(grep -c '^start .* [AB]Test' "$EVENTS")" = 2 ] && met=1 && break; sleep 0.1; done
    [ "$met" ] || exit 1
esac
sleep 0.05
echo "said by $1"
echo "end ${{0##*/}} $*" >>"$EVENTS"
[ "$HEDDLE_REQUIRE_GPU" = 1 ] && [ "$1" != "${{FAILING-none}}" ]
"""


class Schedule(unittest.TestCase):
    def setUp(self):
        self.root = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory(prefix="with space")))
        self.bin = self.root / "bin"
        programs = [self.bin / name for name in ("test-gpu", "test-library", "test-lessons", "compute-sanitizer")]
        for path in programs + [self.root / "tests/engine/gpu/replay/snapshot-workloads"]:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(STAND_IN)
            path.chmod(0o755)
        (self.bin / "gpu-suites.txt").write_text("".join(f"test-gpu {suite}\n" for suite in SUITES))
        (self.root / "packaging").mkdir()
        shutil.copy(SCRIPT, self.root / "packaging")

    def run_script(self, **variables):
        variables = {"PATH": f"{self.bin}:{os.environ['PATH']}", "EVENTS": str(self.root / "events"),
                     "HEDDLE_GPU_LOGS": str(self.root / "logs"), "HEDDLE_GPU_JOBS": "3"} | variables
        return subprocess.run([self.root / "packaging/test-gpu", self.bin], env=variables, capture_output=True, text=True, timeout=100)

    def company(self):
        """For each command, the most that ran at once while it did."""
        running, most = [], {}
        for line in (self.root / "events").read_text().splitlines():
            event, command = line.strip().split(" ", 1)
            command = command.split(" /")[0]
            if event == "start":
                self.assertNotIn(command, most)
                running.append(command)
                most |= {each: max(most.get(each, 0), len(running)) for each in running}
            else:
                running.remove(command)
        return most

    def test_everything_runs_once_and_what_measures_runs_alone(self):
        done = self.run_script()
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        shared = ["test-gpu ATest", "test-gpu BTest", "test-gpu CallTest first last", "test-gpu RandomEditTest", "test-gpu ZTest",
                  "test-library", "snapshot-workloads", "compute-sanitizer --tool memcheck --error-exitcode 1"]
        alone = ["test-gpu OverlapTest", "test-gpu SoakTest", f"test-gpu CallTest {PIPELINE}",
                 "test-lessons PlayLessonsTest eachIsPlayedToItsEnd"]
        most = self.company()
        self.assertCountEqual(most, shared + alone)
        self.assertEqual([most[command] for command in alone], [1] * 4)
        self.assertIn(max(most.values()), (2, 3))
        self.assertIn("12 passed and 0 failed", done.stdout)
        self.assertNotIn("said by", done.stdout)
        self.assertEqual((self.root / "logs/ZTest.log").read_text(), "said by ZTest\n")

    def test_a_failure_shows_its_output_and_stops_no_other_suite(self):
        for suite in ("RandomEditTest", "SoakTest"):
            (self.root / "events").write_text("")
            done = self.run_script(FAILING=suite)
            self.assertEqual(done.returncode, 1)
            self.assertRegex(done.stdout, rf"FAIL +\d+ s  {suite}\n")
            self.assertIn(f"said by {suite}\nIt ended with status 1.", done.stdout)
            self.assertNotIn("said by ZTest", done.stdout)
            self.assertIn("11 passed and 1 failed", done.stdout)

    def test_a_missing_program_fails(self):
        (self.bin / "test-library").unlink()
        done = self.run_script()
        self.assertEqual((done.returncode, done.stdout.splitlines()[-1]), (1, "Failed: LibraryTest"))

    def test_bad_input_is_named(self):
        done = self.run_script(HEDDLE_GPU_JOBS="0")
        self.assertEqual((done.returncode, done.stderr.split()[0]), (2, "HEDDLE_GPU_JOBS"))
        (self.bin / "gpu-suites.txt").unlink()
        done = self.run_script()
        self.assertEqual(done.returncode, 2)
        self.assertIn("gpu-suites.txt is missing", done.stderr)


if __name__ == "__main__":
    unittest.main()
