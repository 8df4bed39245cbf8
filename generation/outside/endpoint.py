"""A model behind an OpenAI-compatible chat endpoint. Its key is only ever in the environment."""

import os
import time
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from urllib3 import Retry

from generation.errors import GenerationError
from generation.outside.tasks import Reply, Settings, Task

_TIMEOUTS = (10, 300)  # seconds to connect, and to answer
# It waits as long as Retry-After says, and otherwise twice as long each time.
_RETRY = Retry(
    total=7,
    connect=2,
    backoff_factor=0.5,
    status_forcelist=[408, 429, 500, 502, 503, 504],
    allowed_methods=None,
    raise_on_status=False,
)


def _checked_address(endpoint: str) -> str:
    try:
        parts = urlsplit(endpoint)
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise GenerationError("openai: needs --endpoint, such as http://127.0.0.1:8080/v1")
    if parts.username or parts.password or parts.query or parts.fragment:
        raise GenerationError(
            "The endpoint is stored, so it may have no password or query. "
            "Put the key in an environment variable, and name that with --key-variable."
        )
    return f"{endpoint.rstrip('/').removesuffix('/chat/completions')}/chat/completions"


def _key_in(variable: str) -> str:
    key = os.environ.get(variable, "").strip() if variable else ""
    if variable and not (key and key.isascii() and key.isprintable()):
        # It is not repeated here, in case it is the key itself.
        raise GenerationError(
            "--key-variable must name an environment variable that holds the key."
        )
    return key


class Endpoint:
    def __init__(self, model: str, examples: Sequence[str], settings: Settings) -> None:
        self._address, self._key = (
            _checked_address(settings.endpoint),
            _key_in(settings.key_variable),
        )
        self._model, self._settings, self._next_turn = model, settings, 0.0
        self.description, self.checkpoint_sha256 = "A pretrained language model.", ""
        self.provenance: dict[str, str] = {}
        self._session = requests.Session()
        self._session.mount(self._address, HTTPAdapter(max_retries=_RETRY))
        self._session.auth = self._sign

    def _sign(self, request: Any) -> Any:
        if self._key:
            request.headers["Authorization"] = f"Bearer {self._key}"
        return request

    def _redacted(self, text: str) -> str:
        return text.replace(self._key, "[key]") if self._key else text

    def _ask(self, task: Task) -> Reply:
        settings = self._settings
        time.sleep(max(self._next_turn - time.monotonic(), 0))
        self._next_turn = time.monotonic() + (settings.per_minute and 60 / settings.per_minute)
        body = {
            "model": self._model,
            "messages": [{"role": "user", "content": task.instruction(settings.prompt)}],
            "temperature": settings.temperature,
            "seed": task.seed,
            "max_completion_tokens": task.most_tokens,
            **{name: value for name, value in vars(settings.truncation).items() if value},
        }
        try:
            response = self._session.post(
                self._address, json=body, timeout=_TIMEOUTS, allow_redirects=False
            )
        except requests.RequestException as error:
            raise GenerationError(
                f"No answer from {self._address}: {self._redacted(str(error))}"
            ) from None
        try:
            choice = (answer := response.json())["choices"][0]
            text = self._redacted((choice["message"]["content"] or "") + "")
        except (ValueError, LookupError, TypeError):
            hint = " Name the key's environment variable with --key-variable." * (
                response.status_code == 401
            )
            raise GenerationError(
                f"{self._address} answered {response.status_code}: "
                f"{self._redacted(response.text)[:300]}{hint}"
            ) from None
        self.provenance["served_by"] = self._redacted(str(answer.get("model")))
        return Reply(text, choice.get("finish_reason") not in ("length", "content_filter"))

    def write(self, tasks: Sequence[Task]) -> Iterator[Reply]:
        return map(self._ask, tasks)
