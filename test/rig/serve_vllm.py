"""vLLM's own API server, with a perfect model in the place of its engine core.

    serve_vllm.py --model FOLDER [vLLM's flags]

Routes, validation, templates, detokenising and parsers are vLLM's. Only the tokens are made up.
"""
import asyncio
import contextvars
import json
import runpy
import sys
from types import SimpleNamespace

import numpy
import vllm.platforms
from perfect_model import generate

exchange = contextvars.ContextVar("exchange")


class NoDevice(vllm.platforms.interface.UnspecifiedPlatform):
    device_type = "cpu"


vllm.platforms.current_platform = NoDevice()

from vllm.config import ModelConfig
from vllm.renderers.hf import HfRenderer
from vllm.v1.engine import EngineCoreOutput, EngineCoreOutputs, FinishReason
from vllm.v1.engine.core_client import EngineCoreClient
from vllm.v1.engine.output_processor import OutputProcessor
from vllm.v1.executor import Executor
from vllm.v1.outputs import LogprobsLists


class KeepRequest:
    """Middleware that leaves the request where the core, which is given only tokens, finds it."""

    def __init__(self, app):
        self.app = app

    async def __call__(self, scope, receive, send):
        kept = SimpleNamespace(path=scope.get("path"), body=b"")
        exchange.set(kept)

        async def keep():
            message = await receive()
            kept.body += message.get("body", b"")
            return message

        await self.app(scope, keep, send)


def before(owner, name: str, note):
    """Lets `note` see the arguments of a method."""
    method = getattr(owner, name)

    def noted(*args, **kwargs):
        note(exchange.get(SimpleNamespace()), *args, **kwargs)
        return method(*args, **kwargs)

    setattr(owner, name, noted)


def note_template(kept, renderer, messages, params):
    kept.tokenizer = renderer.tokenizer
    kept.template_kwargs = params.chat_template_kwargs


def note_collector(kept, processor, request, prompt, parent, index, collector):
    kept.collector = collector


def logprobs_of(token: int, count: int) -> LogprobsLists:
    """The chosen token is all but certain. It comes first, and again at the head of the `count` best."""
    ids = [token, *[token, *(other for other in range(count) if other != token)][:count]]
    logprobs = [-0.001 if each == token else -20.0 - each for each in ids]
    return LogprobsLists(numpy.array([ids]), numpy.array([logprobs]), numpy.array([1]))


class PerfectCore:
    engine_ranks_managed = [0]
    resources = SimpleNamespace(engine_dead=False)

    def __init__(self, **_):
        self.outputs = asyncio.Queue()
        self.running = {}

    async def add_request_async(self, request):
        kept, params = exchange.get(), request.sampling_params
        schema = params.structured_outputs and params.structured_outputs.json
        body = json.loads(kept.body)
        tokens = await asyncio.to_thread(generate, kept.path, body, kept.tokenizer, kept.template_kwargs, schema)
        finish = FinishReason.STOP if len(tokens) <= params.max_tokens else FinishReason.LENGTH
        emit = self.emit(request.request_id, tokens[: params.max_tokens], finish, kept.collector, params.logprobs)
        self.running[request.request_id] = asyncio.create_task(emit)

    async def emit(self, request_id, tokens, finish, collector, best):
        for count, token in enumerate(tokens, 1):
            output = EngineCoreOutput(request_id, [token], finish_reason=finish if count == len(tokens) else None)
            if best is not None:
                output.new_logprobs = logprobs_of(token, best)
            self.outputs.put_nowait(EngineCoreOutputs(outputs=[output]))
            await self.outputs.join()
            # vLLM merges tokens that wait, which would make the chunks depend on the machine's load.
            while collector.output is not None and count < len(tokens):
                await asyncio.sleep(0)
        del self.running[request_id]

    async def get_output_async(self):
        outputs = await self.outputs.get()
        self.outputs.task_done()
        return outputs

    async def abort_requests_async(self, request_ids):
        for request_id in self.running.keys() & request_ids:
            self.running.pop(request_id).cancel()

    async def get_supported_tasks_async(self):
        return ("generate",)

    async def reset_mm_cache_async(self):
        pass

    def shutdown(self, **_):
        pass


before(HfRenderer, "render_messages_async", note_template)
before(OutputProcessor, "add_request", note_collector)
EngineCoreClient.make_async_mp_client = PerfectCore
# These two would import kernels.
ModelConfig._verify_quantization = lambda _: None
Executor.get_class = lambda _: Executor
sys.modules["rig"] = SimpleNamespace(KeepRequest=KeepRequest)
runpy.run_module("vllm.entrypoints.openai.api_server", run_name="__main__")
