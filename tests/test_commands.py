"""The commands: what goes to which stream, and the exit codes."""

import re
import signal
import subprocess
import sys

import pytest

from commands import LOAD, MINE, command, invoke, write_pipeline


def test_results_go_to_stdout_and_the_rest_to_stderr(tmp_path):
    outcome = command(tmp_path, LOAD + MINE + "report: [console, {use: csv, path: out/r.csv}]")
    assert outcome.exit_code == 0
    assert "{a} => {b}" in outcome.stdout
    assert "Wrote" not in outcome.stdout
    assert re.sub("Compiling.*\n", "", outcome.stderr) == "Wrote out/r.csv\n"


@pytest.mark.parametrize(
    ("report", "prints"), [("", True), ("report:", True), ("report: []", False)]
)
def test_the_console_is_the_default_report(tmp_path, report, prints):
    assert ("4 rules" in command(tmp_path, LOAD + MINE + report).stdout) == prints


@pytest.mark.parametrize(
    ("setting", "code", "words"),
    [
        ("mine.min_count=7", 0, "No rules"),
        ("mine.min_count=0", 2, "min_count"),
        ("load.path=absent.csv", 2, "absent.csv"),
        ("mine.max_patterns=2", 3, "max_patterns"),
    ],
)
def test_exit_codes(tmp_path, setting, code, words):
    outcome = command(tmp_path, LOAD + MINE, "--set", setting)
    assert outcome.exit_code == code
    assert words in outcome.stderr
    assert "Traceback" not in outcome.stderr
    assert bool(outcome.stdout) == (code == 0)


@pytest.mark.parametrize("name", ["run", "check"])
def test_an_absent_pipeline(tmp_path, name):
    outcome = invoke(name, str(tmp_path / "absent.yaml"))
    assert outcome.exit_code == 2
    assert "absent.yaml: cannot read" in outcome.stderr


def test_check_shows_the_chain_and_touches_no_file(tmp_path):
    text = LOAD + MINE + "filter: top\nreport: {use: csv, path: out/r.csv}"
    outcome = command(tmp_path, text, "--set", "load.path=later.csv", name="check")
    assert outcome.exit_code == 0
    assert "baskets > eclat > top gives rules" in outcome.stdout
    assert "later.csv does not exist" in outcome.stderr
    assert not (tmp_path / "out").exists()


def test_plugins_lists_steps_and_measures():
    listed = re.findall(r"^  (\w+)", invoke("plugins").stdout, re.MULTILINE)
    assert {"baskets", "long", "eclat", "top", "jsonl", "conviction", "rules"} <= set(listed)


def test_plugins_shows_required_then_own_then_inherited_options():
    def options(name):
        return re.findall(r"^  ([a-z_]+)", invoke("plugins", name).stdout, re.MULTILINE)

    assert options("jsonl") == ["path", "differences", "measures"]
    assert options("console") == ["rows", "measures"]


def test_plugins_offers_the_nearest_name():
    outcome = invoke("plugins", "eclta")
    assert (outcome.exit_code, outcome.stdout) == (2, "")
    assert "Did you mean 'eclat'?" in outcome.stderr


def test_help_imports_no_heavy_library():
    arguments = [sys.executable, "-X", "importtime", "-m", "workbench", "--help"]
    outcome = subprocess.run(arguments, capture_output=True, text=True, check=True)
    assert "plugins" in outcome.stdout
    assert not re.search("numpy|pandas|numba|pydantic", outcome.stderr)


STALLING = """
import threading, workbench.cli, workbench_plugins.reporters.records as records

def stall(self, run, context):
    context.output(self.path).write_text("half")
    print("stalled", flush=True)
    threading.Event().wait()

records.Csv.write = stall
workbench.cli.main()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_stops_even_a_step_that_never_polls(tmp_path):
    pipeline = write_pipeline(tmp_path, LOAD + MINE + "report: {use: csv, path: r.csv}")
    (tmp_path / "r.csv").write_text("earlier")
    before = set(tmp_path.iterdir())
    with subprocess.Popen(
        [sys.executable, "-c", STALLING, "run", pipeline],
        stdout=subprocess.PIPE,
        # A shell's background jobs inherit an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            assert process.stdout.readline() == b"stalled\n"
            process.send_signal(signal.SIGINT)
            assert process.wait(timeout=10) == 130
        finally:
            process.kill()
    assert set(tmp_path.iterdir()) == before
    assert (tmp_path / "r.csv").read_text() == "earlier"
