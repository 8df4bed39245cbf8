"""llama.cpp's own server, on a small GPT-2 that is converted to its format here."""

import json
import re
from contextlib import contextmanager

import gguf
import transformers

from tests.end_to_end.servers import free_port, program, running

SMALL_MODEL = "distilbert/distilgpt2"
_CHAT = "{% for message in messages %}{{ message.content }}\n{% endfor %}"


def _convert(path):
    model = transformers.AutoModelForCausalLM.from_pretrained(SMALL_MODEL)
    tokenizer, config = transformers.AutoTokenizer.from_pretrained(SMALL_MODEL), model.config
    writer = gguf.GGUFWriter(path, "gpt2")
    writer.add_block_count(config.n_layer)
    writer.add_context_length(config.n_positions)
    writer.add_embedding_length(config.n_embd)
    writer.add_feed_forward_length(4 * config.n_embd)
    writer.add_head_count(config.n_head)
    writer.add_layer_norm_eps(config.layer_norm_epsilon)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("gpt-2")
    writer.add_token_list(tokenizer.convert_ids_to_tokens(list(range(config.vocab_size))))
    merges = json.loads(tokenizer.backend_tokenizer.to_str())["model"]["merges"]
    writer.add_token_merges([" ".join(pair) for pair in merges])
    writer.add_bos_token_id(config.bos_token_id)
    writer.add_eos_token_id(config.eos_token_id)
    writer.add_chat_template(_CHAT)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.GPT2, config.n_layer)
    for name, tensor in model.state_dict().items():
        weights = tensor.T if re.search(r"\.c_\w+\.weight", name) else tensor
        writer.add_tensor(names.get_name(name, (".weight", ".bias")), weights.contiguous().numpy())
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@contextmanager
def llama_server(folder, key):
    server, port = program("llama-server"), free_port()
    _convert(path := folder / "small.gguf")
    options = [
        "--host",
        "127.0.0.1",
        "--port",
        port,
        "--alias",
        "small",
        "--api-key",
        key,
        "-np",
        1,
    ]
    try:
        with running(
            [server, "-m", path, *options],
            lambda log: "listening on" in log and "model loaded" in log,
        ):
            yield f"http://127.0.0.1:{port}/v1"
    finally:
        path.unlink()
