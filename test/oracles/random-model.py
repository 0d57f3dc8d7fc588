"""Writes a model of one narrow layer with random weights, and Granite's real vocabulary.

    random-model.py tokenizer.json model.gguf
"""
import json
import sys

import gguf
import numpy

WIDTH, END = 32, 100257

with open(sys.argv[1], encoding="utf-8") as file:
    tokenizer = json.load(file)
added = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
ids = {**tokenizer["model"]["vocab"], **added}
tokens = sorted(ids, key=ids.get)
merges = tokenizer["model"]["merges"]

writer = gguf.GGUFWriter(sys.argv[2], "llama")
writer.add_tokenizer_model("gpt2")
writer.add_tokenizer_pre("dbrx")
writer.add_token_list(tokens)
writer.add_token_types([3 if token in added else 1 for token in tokens])
writer.add_token_merges([one if isinstance(one, str) else " ".join(one) for one in merges])
writer.add_bos_token_id(END)
writer.add_eos_token_id(END)
writer.add_context_length(32768)
writer.add_embedding_length(WIDTH)
writer.add_feed_forward_length(WIDTH)
writer.add_rope_dimension_count(WIDTH)
writer.add_block_count(1)
writer.add_head_count(1)
writer.add_head_count_kv(1)
writer.add_layer_norm_rms_eps(1e-5)

random = numpy.random.default_rng(0)
writer.add_tensor("token_embd.weight", random.normal(0, 0.02, (len(tokens), WIDTH)).astype("f"))
for name in ["output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"]:
    writer.add_tensor(f"{name}.weight", numpy.ones(WIDTH, "f"))
for name in ["attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"]:
    writer.add_tensor(f"blk.0.{name}.weight", random.normal(0, 0.02, (WIDTH, WIDTH)).astype("f"))

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
