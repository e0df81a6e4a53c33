"""An endpoint that is a real model behind a real server: SmolLM2 under `transformers serve`, on loopback."""

import os
import socket
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from modeling.agents.builders import BUILDERS
from modeling.agents.outside.specs import checked_spec
from tests.server import eventually
from wozlab.dialogue.conversation import Turn
from wozlab.dialogue.failures import FailedReply, NoAnswer
from wozlab.dialogue.knowledge_base import KnowledgeBase

pytestmark = pytest.mark.once
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
PROMPT = "You know my calendar:\n{knowledge_base}\nAnswer briefly."


@pytest.fixture
def model():
    for module in ("transformers", "fastapi", "accelerate"):
        if not find_spec(module):
            pytest.skip(f"transformers serve needs {module}")
    from huggingface_hub import snapshot_download

    try:
        return snapshot_download(MODEL, allow_patterns=["*.json", "*.txt", "*.safetensors"])
    except OSError:
        pytest.skip(f"{MODEL} cannot be downloaded")


@pytest.fixture
def url(model, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address, log = f"http://127.0.0.1:{port}", tmp_path / "server.log"
    command = [Path(sys.executable).with_name("transformers"), "serve", model, "--device=cpu", "--dtype=float32"]
    with log.open("w") as output:
        server = subprocess.Popen(
            [*command, "--host=127.0.0.1", f"--port={port}"],
            env=os.environ | {"HF_HUB_OFFLINE": "1"},
            stdout=output,
            stderr=output,
        )
    try:
        eventually(lambda: "Uvicorn running" in log.read_text() or server.poll() is not None, 300)
        assert server.poll() is None, log.read_text()
        yield f"{address}/v1"
    finally:
        server.kill()
        server.wait()


def test_a_real_server_answers_reports_its_usage_and_says_when_it_was_cut_off(url, model):
    def ask(name=model, **parameters):
        settings = {"url": url, "model": name, "prompt": PROMPT, "timeout": 300, "retries": 0}
        spec = checked_spec("endpoint", settings | {"parameters": {"temperature": 0} | parameters})
        kb = KnowledgeBase(columns=["event", "time"], rows=[{"event": "dinner", "time": "5pm"}])
        question = Turn(role="driver", text="According to the table, what time is dinner?")
        return BUILDERS["endpoint"].build(spec, []).reply([question], kb)

    reply = ask(max_tokens=40)
    assert "5" in reply.text and "SmolLM2" in reply.details["model"]
    assert 2 < reply.details["usage"]["completion_tokens"] < 40
    with pytest.raises(FailedReply, match="cut off"):
        ask(max_tokens=2)
    with pytest.raises(NoAnswer, match=r"HTTP 4\d\d: .*another-model"):
        ask("another-model")
