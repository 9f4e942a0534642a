"""The conformance kit passes sound plugins, and each of its checks finds the fault it is for."""

import re
import runpy

import pandas as pd
import pytest

import plain_plugins
import workbench
from faulty_plugins import FAULTS, SAMPLE, SOUND, Copy, Lines, Strong, Words, but
from sample_plugins import plugin
from support import ROOT, baskets
from workbench.testing import checks

PAGE = (ROOT / "docs" / "testing.md").read_text("utf-8")


def by_name(subject, **given):
    if isinstance(subject, type) and issubclass(subject, workbench.Loader):
        given = {"data": SAMPLE} | given
    return {str(one): one for one in checks(subject, **{"plugins": [plain_plugins]} | given)}


@pytest.mark.parametrize("subject", SOUND, ids=lambda subject: subject.name)
def test_sound_plugins_pass(subject):
    for check in by_name(subject).values():
        check()


@pytest.mark.parametrize(
    ("name", "subject"), [(name, one) for name, several in FAULTS.items() for one in several]
)
def test_each_fault_is_found(name, subject):
    with pytest.raises(AssertionError, match=f"fails {name}: ") as failure:
        by_name(subject)[name]()
    # Only these three take a crash for their fault. Elsewhere it would be a slip in this test.
    if name not in ("empty_input", "odd_labels", "declared_types"):
        assert "it raised" not in str(failure.value)


def test_every_check_has_a_fault_and_is_described():
    names = {name for subject in SOUND for name in by_name(subject)}
    assert names == set(FAULTS) == set(re.findall(r"^\| `(\w+)` \|", PAGE, re.MULTILINE))


def test_a_result_type_must_be_offered_with_its_miner():
    alone = plugin(steps=[plain_plugins.TallyMiner])
    with pytest.raises(AssertionError, match="workbench_results"):
        by_name(plain_plugins.TallyMiner, plugins=[alone])["survives_saving"]()


def test_a_step_that_cannot_be_tried_does_not_pass():
    with pytest.raises(AssertionError, match=r"(?s)path.*`example`"):
        by_name(but(Lines, example={}))["empty_input"]()
    with pytest.raises(AssertionError, match="`plugins`"):
        by_name(plain_plugins.TallyView, plugins=[])["odd_labels"]()
    with pytest.raises(AssertionError, match=r"(?s)nowhere.*`data`"):
        by_name(Words, options={"path": "nowhere.txt"}, data=None)["empty_input"]()


@pytest.mark.parametrize(
    ("subject", "data"),
    [
        (Copy, pd.DataFrame({"size": [1.5, None], "colour": ["red", None]})),
        (plain_plugins.PlainMiner, [["a", "b"], ["a"]]),
        (Strong, baskets("ab ab c")),
        (Strong, workbench.mine(baskets("ab ab c"), min_count=1)),
    ],
    ids=["table", "lists", "baskets", "rules"],
)
def test_the_authors_own_data(subject, data):
    for check in checks(subject, data=data):
        check()


def test_the_authors_files_are_left_alone(tmp_path):
    file = tmp_path / "mine.txt"
    file.write_text(SAMPLE)
    options = {"path": file}
    for check in [*checks(Words, options=options), *checks(Lines, options=options)]:
        check()
    assert list(tmp_path.iterdir()) == [file]
    assert file.read_text() == SAMPLE


@pytest.mark.parametrize("subject", [Strong(), workbench.Measure, "strong", workbench.Step])
def test_other_subjects_are_refused(subject):
    with pytest.raises(TypeError, match="a step class"):
        checks(subject)


def test_the_page_runs(tmp_path):
    module = tmp_path / "kit_page.py"  # The help of options is read from the source file.
    module.write_text("".join(re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)), "utf-8")
    names = runpy.run_path(str(module))
    (mark,) = names["test_contract"].pytestmark
    assert len(mark.args[1]) == 8
    for check in mark.args[1]:
        names["test_contract"](check)
