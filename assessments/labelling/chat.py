"""Asking a chat endpoint in OpenAI's form about pairs, and checking its replies."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from assessments.judgments.record import LONGEST_NOTE
from assessments.labelling.prompt import Prompt, Question
from campaigns.connections.client import Call, Client, Failure
from campaigns.documents.stored import documents_by_key
from campaigns.models import Campaign, Connection, Topic
from campaigns.storage.database import in_chunks
from poolhouse_core.formats.records import storable
from poolhouse_core.refusal import Refusal

# A local server may queue a call behind all the others.
SECONDS = 600
# Ollama reads only `max_tokens`. Reasoning models refuse both of these, and need room to think.
USUAL_LIMITS = {"temperature": 0, "max_tokens": 500}
REASONING_LIMITS = {"max_completion_tokens": 10_000}
# A failure with one of these codes is about its pair, and says nothing of the next.
OF_ONE_PAIR = re.compile("content_filter|context|invalid_prompt")
FATAL_STATUSES = (401, 402, 403, 404, 405)
FAILURES_IN_A_ROW = 20


class Answer(NamedTuple):
    topic: Topic
    document: str
    cut: bool
    grade: int | None = None
    reason: str = ""
    # Why there is no grade.
    failure: str = ""
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class Chat:
    def __init__(self, connection: Connection, model: str, prompt: Prompt) -> None:
        self._connection, self._model, self._prompt = connection, model, prompt
        base = urlsplit(connection.url)
        path = base.path.rstrip("/").removesuffix("/chat/completions")
        self._url = base._replace(path=f"{path}/chat/completions").geturl()
        self._limits = USUAL_LIMITS

    def answers(
        self, campaign: Campaign, pairs: Sequence[tuple[Topic, str]], on_idle: Callable[[], object]
    ) -> Iterator[list[Answer]]:
        """As they arrive. It raises a Refusal at a failure that the next pair would meet too."""

        def questions() -> Iterator[tuple[Topic, str, Question]]:
            for chunk in in_chunks(pairs, 50):
                stored = documents_by_key(campaign, {key for _, key in chunk})
                yield from ((t, key, self._prompt.question(t, stored[key])) for t, key in chunk)

        in_a_row, fatal = 0, None
        with Client(self._connection, SECONDS) as client:
            for results in client.each(
                lambda each: self._ask(client, each[2]), questions(), on_idle
            ):
                found = []
                for (topic, key, question), reply in results:
                    answer = Answer(topic, key, question.cut)
                    if not isinstance(reply, Failure):
                        found.append(_with_reply(answer, reply, self._prompt.grades))
                        in_a_row = 0
                    elif _is_fatal(reply) or in_a_row == FAILURES_IN_A_ROW:
                        fatal = reply
                    else:
                        found.append(answer._replace(failure=_as_sentence(reply)))
                        in_a_row += not OF_ONE_PAIR.search(reply.code)
                yield found
                if fatal:
                    raise Refusal(
                        f"{self._connection} gives no more labels: {fatal}. Check the connection, "
                        "its key and quota, and the model's name. Starting again repeats no label."
                    )

    def _ask(self, client: Client, question: Question) -> Any:
        messages = [
            {"role": "system", "content": self._prompt.text},
            {"role": "user", "content": question.text},
        ]
        body = {
            "model": self._model,
            "messages": messages,
            "response_format": self._prompt.reply_format,
        }
        limits = self._limits
        try:
            return client.ask(Call(self._url, body | limits), lambda reply: reply)
        except Failure as failure:
            is_refused = failure.status == 400 and not OF_ONE_PAIR.search(failure.code)
            if not (
                is_refused and limits is USUAL_LIMITS and any(n in str(failure) for n in limits)
            ):
                raise
        self._limits = REASONING_LIMITS
        return self._ask(client, question)


def _is_fatal(failure: Failure) -> bool:
    """A 429 that gets here is a spent quota, or has outlasted every retry."""
    return failure.status in (*FATAL_STATUSES, 429) or 300 <= failure.status < 400


def _as_sentence(failure: Failure) -> str:
    fix = " Send fewer characters of each document." * ("context" in failure.code)
    return f"{str(failure)[:1].upper()}{str(failure)[1:]}.{fix}"


def _with_reply(answer: Answer, reply: Any, grades: list[int]) -> Answer:
    try:
        choice, usage = reply["choices"][0], reply.get("usage") or {}
        message, finish = choice.get("message") or {}, choice.get("finish_reason")
        refusal, content = message.get("refusal"), message.get("content")
        tokens = {
            name: count if type(count := usage.get(name)) is int and 0 <= count < 2**31 else None
            for name in ("prompt_tokens", "completion_tokens")
        }
    except (KeyError, IndexError, TypeError, AttributeError):
        return answer._replace(failure="The reply is not a chat completion.")
    answer = answer._replace(
        prompt_tokens=tokens["prompt_tokens"], completion_tokens=tokens["completion_tokens"]
    )
    if refusal or finish == "content_filter":
        return answer._replace(failure=f"The model refused: {_text(refusal or finish, 200)}")
    if finish == "length":
        return answer._replace(failure="The reply was cut off.")
    if "grade" not in (label := _object_in(content)):
        return answer._replace(failure=f"The reply is not JSON with a grade: {_text(content, 200)}")
    spelled = str(label["grade"]).strip().removesuffix(".0")
    if spelled not in map(str, grades):
        return answer._replace(failure=f"The grade {_text(spelled, 20)} is not on the scale.")
    return answer._replace(grade=int(spelled), reason=_text(label.get("reason"), LONGEST_NOTE))


def _object_in(content: object) -> dict[str, Any]:
    """Models wrap it in code fences, and some think aloud first."""
    text = content.rpartition("</think>")[2] if isinstance(content, str) else ""
    with suppress(ValueError, RecursionError):
        found: dict[str, Any] = json.loads(text[text.index("{") : text.rindex("}") + 1])
        return found
    return {}


def _text(value: object, longest: int) -> str:
    return storable(" ".join(str(value or "").split()))[:longest]
