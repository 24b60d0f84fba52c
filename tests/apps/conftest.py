import os

import pytest
from harness import report


@pytest.fixture(autouse=True)
def work_in_a_fresh_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(params=["cpu", "cuda"])
def backend(request):
    if request.param == "cuda" and (reason := report("devices")["no_device_reason"]):
        (pytest.fail if os.environ.get("PLANISH_REQUIRE_GPU") == "1" else pytest.skip)(reason)
    return request.param
