"""SGLang's own Chat Completions handler, with a perfect model in the place of its tokenizer manager.

Validation, templates, parsers and the stream are SGLang's. Its HTTP server needs CUDA's packages, so
the two routes and the detokenising are ours.
"""
import argparse
import asyncio
import sys
from unittest.mock import MagicMock

import uvicorn
from fastapi import FastAPI, Request
from perfect_model import generate
from transformers import AutoConfig, AutoTokenizer

flags = argparse.ArgumentParser()
for flag in ["model", "served-model-name", "port", "tool-call-parser", "reasoning-parser"]:
    flags.add_argument(f"--{flag}")
args = flags.parse_args()
tokenizer, config = AutoTokenizer.from_pretrained(args.model), AutoConfig.from_pretrained(args.model)
# SGLang picks Gemma's handling of special tokens by the model's type.
if args.served_model_name == "gemma4":
    config.model_type = "gemma4"


class Unset(argparse.Namespace):
    """Settings in which all that is not given is off."""

    def __getattr__(self, name):
        return None


from sglang.srt import runtime_context

runtime_context.get_serving = Unset
runtime_context.get_model = lambda: Unset(context_length=config.max_position_embeddings)
# These would import every vision model.
LOADERS = [f"hf_transformers.{name}" for name in ["common", "config", "processor", "tokenizer"]]
for module in [*LOADERS, "arg_groups.model_overrides", "configs.unlimited_ocr", "managers.tokenizer_manager"]:
    sys.modules[f"sglang.srt.{module}"] = MagicMock()

from sglang.srt.entrypoints.openai.protocol import ChatCompletionRequest
from sglang.srt.entrypoints.openai.serving_chat import OpenAIServingChat
from sglang.srt.parser.template_manager import TemplateManager


async def generate_request(job, request: Request):
    body, params = await request.json(), job.sampling_params
    kwargs = body.get("chat_template_kwargs") or {}
    tokens = await asyncio.to_thread(generate, request.url.path, body, tokenizer, kwargs, params.get("json_schema"))
    budget = params.get("max_new_tokens") or len(tokens)
    finish = {"type": "stop", "matched": tokens[-1]} if len(tokens) <= budget else {"type": "length"}
    last = min(len(tokens), budget)
    for count in range(1, last + 1) if job.stream else [last]:
        text = tokenizer.decode(tokens[:-1][:count], skip_special_tokens=params["skip_special_tokens"])
        # Half a character waits for its other half.
        if count < last and text.endswith("\ufffd"):
            continue
        counts = {"prompt_tokens": len(job.input_ids), "completion_tokens": count}
        info = {"id": "rig", "weight_version": "rig", "finish_reason": finish if count == last else None}
        yield {"text": text, "output_ids": tokens[:count], "meta_info": info | counts}


manager = Unset(
    tokenizer=tokenizer,
    model_path=args.model,
    served_model_name=args.served_model_name,
    model_config=Unset(hf_config=config, vocab_size=config.vocab_size, get_default_sampling_params=dict),
    server_args=Unset(),
    request_logger=Unset(),
    config_value=vars(args).get,
    create_abort_task=lambda _: None,
    generate_request=generate_request,
)
templates = TemplateManager()
templates.initialize_templates(manager, args.model)
chat = OpenAIServingChat(manager, templates)
app = FastAPI()


@app.get("/v1/models")
def models():
    model = {"id": args.served_model_name, "owned_by": "sglang", "max_model_len": config.max_position_embeddings}
    return {"data": [model]}


@app.post("/v1/chat/completions")
async def complete(body: ChatCompletionRequest, request: Request):
    return await chat.handle_request(body, request)


uvicorn.run(app, host="127.0.0.1", port=int(args.port), access_log=False)
