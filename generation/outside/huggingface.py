"""A causal model from the Hugging Face hub or a folder, sampled as the built-in networks are."""

import functools
import hashlib
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from typing import Any

import torch
from torch import Tensor

from generation.decoding import pick, scramble, uniforms
from generation.errors import GenerationError
from generation.outside.tasks import Reply, Settings, Task

_AT_ONCE = 16


@functools.lru_cache(2)
def _load(name: str) -> tuple[Any, Any, str]:
    """The tokenizer, the model, and the hash of its weights."""
    try:
        import transformers
    except ImportError:
        raise GenerationError(
            "hf: needs an extra. Run: pip install 'barsorbots[huggingface]'"
        ) from None
    try:  # neither pickles nor a model's own code are ever run
        tokenizer = transformers.AutoTokenizer.from_pretrained(
            name, padding_side="left", trust_remote_code=False
        )
        model = transformers.AutoModelForCausalLM.from_pretrained(
            name, use_safetensors=True, trust_remote_code=False
        )
    except (OSError, ValueError) as error:
        raise GenerationError(f"Cannot load {name} as a causal model: {error}") from error
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    # The model's own defaults would add penalties that the provenance does not record.
    model.generation_config = transformers.GenerationConfig(
        eos_token_id=model.generation_config.eos_token_id or tokenizer.eos_token_id,
        pad_token_id=tokenizer.pad_token_id,
    )
    weights = hashlib.sha256()
    for tensor in model.state_dict().values():
        weights.update(tensor.flatten().view(torch.uint8).numpy().data)
    # Half precision is slow on most processors.
    return (
        tokenizer,
        model.cuda() if torch.cuda.is_available() else model.float(),
        weights.hexdigest(),
    )


class HuggingFace:
    def __init__(self, model: str, examples: Sequence[str], settings: Settings) -> None:
        self._tokenizer, self._model, self.checkpoint_sha256 = _load(model)
        self._settings, self._is_chat = settings, bool(self._tokenizer.chat_template)
        self._ends = set(
            torch.tensor(self._model.generation_config.eos_token_id).flatten().tolist()
        )
        self.description = "A pretrained language model."
        self.provenance = {"transformers": version("transformers")}

    def _prompt(self, task: Task) -> list[int]:
        """With as many of the examples as the model has room for."""
        if self._is_chat:
            message = {"role": "user", "content": task.instruction(self._settings.prompt)}
            text = self._tokenizer.apply_chat_template(
                [message], add_generation_prompt=True, tokenize=False
            )
        else:
            # Tokenizers split a blank line differently at the very end than before more text.
            text = task.opening(self._settings.prompt).replace("\n\n", "\n \n")
        tokens: list[int] = self._tokenizer.encode(text, add_special_tokens=not self._is_chat)
        room = getattr(self._model.config, "max_position_embeddings", None)
        if room is None or len(tokens) + task.most_tokens <= room:
            return tokens
        if not task.examples:
            raise GenerationError(
                f"The model has room for {room:,} tokens. Lower --max-tokens, "
                "or shorten the prompt."
            )
        return self._prompt(task._replace(examples=task.examples[1:]))

    def _reply(self, tokens: list[int]) -> Reply:
        end = next((at for at, token in enumerate(tokens) if token in self._ends), None)
        return Reply(
            self._tokenizer.decode(tokens[:end], skip_special_tokens=True), end is not None
        )

    @torch.inference_mode()
    def _write_batch(self, tasks: Sequence[Task]) -> list[Reply]:
        device = self._model.device
        batch = self._tokenizer.pad(
            {"input_ids": list(map(self._prompt, tasks))}, return_tensors="pt"
        ).to(device)
        start, truncation = batch["input_ids"].shape[1], self._settings.truncation
        streams = scramble(torch.tensor([task.seed for task in tasks], device=device))
        temperatures = torch.full((len(tasks),), self._settings.temperature, device=device)
        replies: dict[int, Reply] = {}

        def draw(tokens: Tensor, logits: Tensor) -> Tensor:
            """Leave the greedy search one choice, from each snippet's own random stream."""
            uniform = uniforms(streams, torch.full_like(streams, tokens.shape[1] - start))
            chosen = pick(logits.float(), temperatures, uniform, truncation)
            return torch.zeros_like(logits).scatter_(1, chosen[:, None], 1)

        def is_done(tokens: Tensor, scores: Tensor, **more: Any) -> Tensor:
            for row in set(range(len(tasks))) - replies.keys():
                reply, task = self._reply(tokens[row, start:].tolist()), tasks[row]
                has_lines = not self._is_chat and reply.lines(task.lines)
                if reply.finished or has_lines or tokens.shape[1] - start == task.most_tokens:
                    replies[row] = reply
            return torch.tensor([row in replies for row in range(len(tasks))], device=device)

        self._model.generate(
            **batch,
            max_new_tokens=tasks[0].most_tokens,
            logits_processor=[draw],
            stopping_criteria=[is_done],
        )
        return [replies[row] for row in range(len(tasks))]

    def write(self, tasks: Sequence[Task]) -> Iterator[Reply]:
        for start in range(0, len(tasks), _AT_ONCE):
            yield from self._write_batch(tasks[start : start + _AT_ONCE])
