import pytest
import torch

from modeling.training.devices import choose_device, prepare_hardware
from modeling.training.settings import TrainingSettings
from wozlab.dialogue.errors import InputError
from wozlab.site.operations.diagnosis import CHECKS


def with_gpus_that_cannot_start(monkeypatch, count):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: count)


def test_a_gpu_whose_driver_is_too_old_is_named_by_the_run_the_log_and_the_doctor(monkeypatch, caplog):
    with_gpus_that_cannot_start(monkeypatch, 1)
    assert prepare_hardware(TrainingSettings()).name == "cpu (the GPU cannot be used: see wozlab doctor)"
    assert "driver is too old" in caplog.text
    for ask in (CHECKS["device"][0], lambda: choose_device("cuda")):
        with pytest.raises(InputError, match="driver is too old"):
            ask()


def test_a_machine_without_a_gpu_is_not_warned(monkeypatch, caplog):
    with_gpus_that_cannot_start(monkeypatch, 0)
    assert (prepare_hardware(TrainingSettings()).name, caplog.text) == ("cpu", "")
