"""Download a SmolLM2, SmolLM3 or dense Granite 4 model and write it as a GGUF file for llama-server.

    fetch-model.py HuggingFaceTB/SmolLM2-360M-Instruct model-f16.gguf

Its makers publish safetensors. Reading them with numpy spares the live test a PyTorch install.
"""
import json
import sys
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import snapshot_download

repository, output = sys.argv[1:]
folder = Path(snapshot_download(repository, allow_patterns=["*.json", "*.jinja", "*.safetensors"], ignore_patterns="*/*"))

# By model_type: llama.cpp's names for the architecture and for the pre-tokenizer.
FAMILIES = {
    "llama": ("llama", "smollm"),
    "smollm3": ("smollm3", "smaug-bpe"),
    "granitemoehybrid": ("granite", "dbrx"),
}


def read_json(name: str) -> dict:
    return json.loads((folder / name).read_text(encoding="utf-8"))


def read_tensors(path: Path):
    data = np.memmap(path, np.uint8, "r")
    start = 8 + int(data[:8].view("<u8")[0])
    for name, entry in json.loads(data[8:start].tobytes()).items():
        if name == "__metadata__":
            continue
        assert entry["dtype"] == "BF16", f"{name} is {entry['dtype']}; only BF16 is handled"
        first, last = entry["data_offsets"]
        halves = data[start + first : start + last].view("<u2")
        yield name, (halves.astype(np.uint32) << 16).view(np.float32).reshape(entry["shape"])


def llama_tensors():
    """Granite keeps the gate and up projections in one matrix."""
    for path in sorted(folder.glob("*.safetensors")):
        for name, weights in read_tensors(path):
            if "shared_mlp.input_linear" in name:
                for part, half in zip(["gate", "up"], np.split(weights, 2)):
                    yield name.replace("shared_mlp.input_linear", f"mlp.{part}_proj"), half
            else:
                yield name.replace("shared_mlp.output_linear", "mlp.down_proj"), weights


def interleave_rotary_halves(weights: np.ndarray, heads: int) -> np.ndarray:
    """llama.cpp rotates neighbouring rows, where Transformers rotates the two halves of a head."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


config, tokenizer = read_json("config.json"), read_json("tokenizer.json")
architecture, pre_tokenizer = FAMILIES[config["model_type"]]
writer = gguf.GGUFWriter(output, architecture, use_temp_file=True)
writer.add_name(repository.split("/")[1])
writer.add_context_length(config["max_position_embeddings"])
writer.add_embedding_length(config["hidden_size"])
writer.add_block_count(config["num_hidden_layers"])
writer.add_feed_forward_length(config["intermediate_size"])
writer.add_head_count(config["num_attention_heads"])
writer.add_head_count_kv(config["num_key_value_heads"])
writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
writer.add_rope_freq_base(config["rope_theta"])
writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
if architecture == "granite":
    writer.add_attention_scale(config["attention_multiplier"])
    writer.add_embedding_scale(config["embedding_multiplier"])
    writer.add_residual_scale(config["residual_multiplier"])
    writer.add_logit_scale(config["logits_scaling"])

added = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
vocabulary = tokenizer["model"]["vocab"] | added
special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
tokens = sorted(vocabulary, key=vocabulary.get)
writer.add_tokenizer_model("gpt2")
writer.add_tokenizer_pre(pre_tokenizer)
writer.add_token_list(tokens)
types = dict.fromkeys(added, gguf.TokenType.USER_DEFINED) | dict.fromkeys(special, gguf.TokenType.CONTROL)
writer.add_token_types([types.get(token, gguf.TokenType.NORMAL) for token in tokens])
writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
writer.add_bos_token_id(config["bos_token_id"])
writer.add_eos_token_id(config["eos_token_id"])
writer.add_add_bos_token(False)
template = read_json("tokenizer_config.json").get("chat_template")
writer.add_chat_template(template or (folder / "chat_template.jinja").read_text(encoding="utf-8"))

names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
for name, weights in llama_tensors():
    if name.endswith("q_proj.weight"):
        weights = interleave_rotary_halves(weights, config["num_attention_heads"])
    if name.endswith("k_proj.weight"):
        weights = interleave_rotary_halves(weights, config["num_key_value_heads"])
    stored = weights.astype(np.float16) if weights.ndim == 2 else weights
    writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), stored)

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
