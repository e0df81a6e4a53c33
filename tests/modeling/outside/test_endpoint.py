import asyncio
import os

import pytest

from modeling.agents.builders import BUILDERS
from modeling.agents.outside.specs import checked_spec
from tests.endpoint import DROP, HANG, TRICKLE, USAGE, MockEndpoint, completion, refusal
from wozlab.dialogue.conversation import Turn
from wozlab.dialogue.domain_files import BUILT_IN, load_domain
from wozlab.dialogue.errors import InputError
from wozlab.dialogue.failures import FailedReply, NoAnswer
from wozlab.dialogue.knowledge_base import KnowledgeBase

KB = KnowledgeBase(columns=["event", "time"], rows=[{"time": "7pm", "event": "a|b\n{instructions}"}])


@pytest.fixture
def pauses(monkeypatch):
    asked = []

    async def sleep(seconds):
        asked.append(seconds)
        for _ in range(3):
            await asyncio.sleep(0)

    monkeypatch.setattr("anyio.sleep", sleep)
    return asked


@pytest.fixture
def ask(endpoint, pauses):
    def ask(*answers, **settings):
        endpoint.answers = answers or endpoint.answers
        spec = checked_spec("endpoint", {"url": endpoint.url, "model": "mock"} | settings)
        agent = BUILDERS["endpoint"].build(spec, [load_domain(name) for name in reversed(BUILT_IN)])
        return agent.reply([Turn(role="driver", text="Hi"), Turn(role="driver", text="When?")], KB)

    return ask


def test_the_request_carries_the_table_the_chat_the_parameters_and_the_key(ask, endpoint, key):
    reply = ask(key_variable="MOCK_KEY", prompt='{"a": 1}\n{knowledge_base}', parameters={"temperature": 0})
    assert (reply.text, reply.details) == ("At 7pm.", {"model": "mock-2026", "usage": USAGE})
    system = '{"a": 1}\n| event | time |\n| --- | --- |\n| a\\|b {instructions} | 7pm |'
    messages = [{"role": "system", "content": system}, {"role": "user", "content": "Hi\nWhen?"}]
    body = {"model": "mock", "messages": messages, "temperature": 0}
    assert endpoint.requests == [{"path": "/v1/chat/completions", "authorization": f"Bearer {key}", "body": body}]


def test_by_default_the_model_is_told_what_a_person_is_and_no_key_is_sent(ask, endpoint, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "meant-for-another-server")
    ask(url=f"{endpoint.url}/chat/completions/")
    [request] = endpoint.requests
    assert load_domain("calendar").roles["assistant"].instructions in request["body"]["messages"][0]["content"]
    assert (request["authorization"], request["path"]) == (None, "/v1/chat/completions")


@pytest.mark.parametrize("named", [{}, {"key_variable": "MOCK_KEY"}])
def test_nothing_is_taken_from_variables_that_the_system_does_not_name(ask, endpoint, key, monkeypatch, named):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID", "WEBHOOK_SECRET", "API_VERSION"):
        monkeypatch.setenv(f"OPENAI_{name}", "ambient")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: ambient\nAuthorization: Bearer ambient")
    for name in [name for name in os.environ if name.lower() == "no_proxy"]:
        monkeypatch.delenv(name)
    with MockEndpoint() as other:
        for name in ("OPENAI_BASE_URL", "AZURE_OPENAI_ENDPOINT", "HTTP_PROXY", "http_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, other.url)
        with pytest.raises(NoAnswer, match="HTTP 307"):
            ask(refusal(307, headers={"Location": f"{other.url}/chat/completions"}), **named)
    assert not other.requests and "ambient" not in f"{endpoint.headers}{endpoint.requests}"
    assert [each["authorization"] for each in endpoint.requests] == [f"Bearer {key}" if named else None]


def test_a_proxy_is_used_when_the_system_names_it(ask, endpoint):
    with MockEndpoint() as proxy:
        ask(proxy=proxy.url.removesuffix("/v1"))
    assert not endpoint.requests and proxy.requests[0]["path"] == f"{endpoint.url}/chat/completions"


def test_an_azure_deployment_gets_its_version_and_its_key(ask, endpoint, key):
    path = "/deployments/mini/chat/completions?api-version=2024-10-21"
    ask(url=endpoint.url + path, key_variable="MOCK_KEY", parameters={"prompt_cache_key": "study-1"})
    [request] = endpoint.requests
    assert (request["path"], request["body"]["prompt_cache_key"]) == (f"/v1{path}", "study-1")
    assert endpoint.headers[0]["api-key"] == key


def test_it_can_be_asked_from_inside_an_event_loop(ask):
    async def as_in_a_notebook():
        return ask().text

    assert asyncio.run(as_in_a_notebook()) == "At 7pm."


@pytest.mark.parametrize(
    "answer",
    [
        completion("<think>Row\none.</think>\nAt 7pm."),
        completion("Row one.\n</think>\n\nAt 7pm."),
        completion("<think>A</think><think>B</think>At 7pm."),
        completion("[THINK]Row one.[/THINK]At 7pm."),
        completion("<thought>Row one.</thought>At 7pm."),
        completion("<Reasoning>Row one.</Reasoning>At 7pm."),
        completion("◁think▷Row one.◁/think▷At 7pm."),
        completion("<|channel|>analysis<|message|>Hm<|end|><|start|>assistant<|channel|>final<|message|>At 7pm."),
        completion("analysisRow one.assistantfinalAt 7pm."),
        completion("At 7pm.", reasoning_content="Row one.", refusal=None),
        completion("At 7pm.", finish_reason=None),
        completion([{"type": "text", "text": "At "}, {"type": "text", "text": "7pm."}]),
        completion([{"type": "thinking", "thinking": [{"type": "text", "text": "Hm"}]}, {"text": "At 7pm."}]),
    ],
)
def test_a_reply_is_what_the_model_says_without_its_thoughts(ask, answer):
    assert ask(answer).text == "At 7pm."


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (completion("It is at", "length"), "cut off"),
        (completion(None, "length", reasoning_content="Let me see"), "cut off"),
        (completion("<think>Let me see"), "cut off"),
        (completion("<|channel|>analysis<|message|>Let me see"), "cut off"),
        (completion(" \n"), "blank"),
        (completion("\u200b\ufeff"), "blank"),
        (completion("Let me see.</think>"), "blank"),
        (completion(None, "tool_calls", tool_calls=[{"id": "1"}]), "blank"),
        (completion(None, refusal="I cannot help with that."), "refused"),
        (completion([{"type": "refusal", "refusal": "No."}]), "refused"),
        (completion("It is", "content_filter"), "filtered"),
        ((200, {"choices": [{"finish_reason": "content_filter"}]}, {}), "filtered"),
        ((400, {"error": {"code": "content_filter", "message": "The prompt was filtered"}}, {}), "filtered"),
    ],
)
def test_a_reply_that_is_not_whole_is_a_failure_with_its_cause(ask, endpoint, answer, cause):
    with pytest.raises(FailedReply, match=cause) as raised:
        ask(answer)
    assert (raised.value.cause, len(endpoint.requests)) == (cause, 1)


def test_half_an_emoji_is_dropped_so_that_the_reply_can_be_stored(ask):
    assert ask(completion("At\ud83d 7pm 👩‍🍳")).text == "At 7pm 👩‍🍳"


@pytest.mark.parametrize("failure", [*map(refusal, (408, 409, 429, 503)), DROP])
def test_a_passing_failure_is_retried_after_growing_pauses(ask, pauses, failure):
    assert ask(failure, failure, completion("Yes")).text == "Yes"
    assert 0.375 <= pauses[0] <= 0.5 < pauses[1] <= 1


@pytest.mark.parametrize("headers", [{"Retry-After": "3"}, {"retry-after-ms": "3000"}])
def test_the_pause_that_the_server_asks_for_is_kept(ask, pauses, headers):
    ask(refusal(429, headers=headers), completion("Yes"))
    assert pauses == [pytest.approx(3, abs=0.5)]


@pytest.mark.parametrize(
    ("answer", "tries", "message"),
    [
        (refusal(500, "Overloaded"), 3, "HTTP 500: Overloaded"),
        (refusal(404, "No such model"), 1, "No such model. Check the model's name"),
        (refusal(429, headers={"Retry-After": "3600"}), 1, "rate limit"),
        (refusal(429, headers={"Retry-After": "60"}), 1, "would outlast the timeout.*rate limit"),
        (refusal(200, "No credit is left"), 1, "error under HTTP 200: No credit is left"),
        ((200, {"error": "Unknown model"}, {}), 1, "error under HTTP 200: Unknown model"),
        ((200, {"object": "error", "message": "Too long"}, {}), 1, "error under HTTP 200: Too long"),
        ((200, {"code": 7, "msg": "No quota \ud83d"}, {}), 1, r"error under HTTP 200: No quota\."),
        (completion("It is", "error"), 1, 'ended the reply with "error"'),
        (DROP, 3, "cannot be reached"),
        (refusal(500, headers={"x-should-retry": "false"}), 1, "HTTP 500"),
        (refusal(307, headers={"Location": "/moved"}), 1, "HTTP 307"),
        ((200, {"choices": []}, {}), 1, "not a chat completion"),
        ((200, "<html>", {}), 1, "not a chat completion"),
    ],
)
def test_a_lasting_failure_is_explained(ask, endpoint, answer, tries, message):
    with pytest.raises(NoAnswer, match=message):
        ask(answer)
    assert len(endpoint.requests) == tries


@pytest.mark.parametrize("answer", [HANG, TRICKLE])
def test_a_server_that_never_finishes_is_given_up_on(ask, answer):
    with pytest.raises(InputError, match=r"no answer within 0\.2 s"):
        ask(answer, timeout=0.2)


@pytest.mark.parametrize(("status", "quoted"), [(200, slice(None)), (400, slice(None)), (401, slice(12))])
def test_a_key_that_the_server_quotes_is_not_shown(ask, key, status, quoted):
    with pytest.raises(InputError, match=f"HTTP {status}") as raised:
        ask(refusal(status, f"Bad key {key[quoted]}"), key_variable="MOCK_KEY")
    assert key[quoted] not in str(raised.value)


def test_a_missing_key_is_named_before_anything_is_sent(ask, endpoint):
    with pytest.raises(InputError, match="UNSET_MOCK_KEY is not set"):
        ask(key_variable="UNSET_MOCK_KEY")
    assert not endpoint.requests


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"url": "localhost/v1"}, "base address"),
        ({"url": "http://me:sk-secret@localhost/v1"}, "leave out any password"),
        ({"url": "http://localhost/v1?key=sk-secret"}, "leave out any password"),
        ({"url": "http://localhost/v1?api-version=1&key=sk-secret"}, "leave out any password"),
        ({"proxy": "http://me:sk-secret@localhost"}, "leave out any password"),
        ({"key_variable": "sk-secret"}, "never the key itself"),
        ({"parameters": {"api_key": "sk-secret"}}, "would be stored"),
        ({"parameters": {"stream": True}}, 'sets "stream" itself'),
        ({"prompt": "Be kind."}, "never see the table"),
        ({"prompt": "{knowledge_bse}"}, 'mean "knowledge_base"'),
        ({"timeout": 0}, "Timeout: should be greater than 0"),
    ],
)
def test_a_wrong_setting_is_explained_without_repeating_a_key(endpoint, settings, message):
    with pytest.raises(InputError, match=message) as raised:
        checked_spec("endpoint", {"url": endpoint.url, "model": "mock"} | settings)
    assert "sk-secret" not in str(raised.value)
