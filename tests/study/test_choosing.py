from dataclasses import replace

import pytest

from lvm_core.study import choosing
from lvm_core.study.project import Project
from tests.evaluation.corpora import planted

PLAIN, SMALL, LARGE = ("lvm", None), ("lvm-context", "small"), ("lvm-context", "large")


@pytest.mark.parametrize(
    ("settings", "chosen", "present", "read", "expected"),
    [
        ({}, False, "", "", (PLAIN, "small", None)),
        ({}, False, "small", "", (PLAIN, None, "small")),
        ({}, False, "small large", "small large", (SMALL, None, None)),
        ({}, True, "small", "small", (PLAIN, None, None)),
        ({"paper": True}, False, "small", "small", (PLAIN, None, None)),
        ({"name": "lvm-context"}, False, "small", "", (None, None, "small")),
        ({"encoder": "large"}, False, "small", "small", (SMALL, "large", None)),
        ({"encoder": "large"}, False, "small large", "small", (SMALL, None, "large")),
        ({"encoder": "large"}, False, "large", "large", (LARGE, None, None)),
    ],
)
def test_what_is_trained_now_and_what_is_waited_for(monkeypatch, settings, chosen, present, read, expected):
    monkeypatch.setattr(choosing, "is_present", lambda name: name in present)
    monkeypatch.setattr(choosing, "_takes_long", lambda name, _: name not in read)
    project = Project(planted(), model_chosen=chosen)
    plan = choosing.plan_training(replace(project, settings=replace(project.settings, **settings)))
    now = plan.now and (plan.now.name, choosing.encoder_of(plan.now))
    assert (now, plan.missing, plan.unread) == expected
