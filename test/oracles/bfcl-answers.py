"""Writes right and mutated answers to BFCL rows, each with the verdict of bfcl-eval's own checker.

Usage: bfcl-answers.py FILE...   One JSON object a line goes to stdout.
"""

import collections
import json
import pathlib
import random
import sys
import types

# The checker imports every model's SDK only to look up one flag, which is set for OpenAI-style APIs.
config = types.ModuleType("bfcl_eval.constants.model_config")
config.MODEL_CONFIG_MAPPING = collections.defaultdict(
    lambda: types.SimpleNamespace(underscore_to_dot=True)
)
sys.modules[config.__name__] = config

from bfcl_eval.constants.enums import Language  # noqa: E402
from bfcl_eval.eval_checker.ast_eval.ast_checker import ast_checker  # noqa: E402

rng = random.Random(42)


def pick(accepted):
    return concrete(rng.choice(accepted or [""]))


def concrete(value):
    if isinstance(value, list):
        return [concrete(item) for item in value]
    if not isinstance(value, dict):
        return value
    picked = {key: pick(v) if isinstance(v, list) else v for key, v in value.items()}
    return {key: v for key, v in picked.items() if v != ""}


def leaves(change, *kinds):
    def walk(value):
        if type(value) in kinds:
            return change(value)
        if isinstance(value, list):
            return [walk(item) for item in value]
        return {k: walk(v) for k, v in value.items()} if isinstance(value, dict) else value

    return walk


VALUE_MUTATIONS = {
    "case and punctuation": leaves(lambda text: text.upper().replace(" ", "_") + ".", str),
    "other text": leaves(lambda text: text + "x", str),
    "other number": leaves(lambda number: number + 1, int, float),
    "integer as float": leaves(float, int),
    "float as integer": leaves(int, float),
    "number as text": leaves(str, int, float),
    "boolean flipped": leaves(lambda flag: not flag, bool),
    "boolean as integer": leaves(int, bool),
    "list reversed": leaves(lambda items: items[::-1], list),
    "list shortened": leaves(lambda items: items[1:], list),
    "dict key added": leaves(lambda entries: {**entries, "extra": 1}, dict),
    "dict key dropped": leaves(lambda entries: dict(list(entries.items())[1:]), dict),
    "value as JSON text": json.dumps,
    "value in a list": lambda value: [value],
    "null": lambda _: None,
    "empty text": lambda _: "",
}


def answers(row, truth):
    offered = [doc["name"].replace(".", "_") for doc in row["function"]]
    yield "no call", []
    if truth is None:
        yield from (("a call", [(name, {})]) for name in offered[:1])
        return
    for _ in range(3):
        right = [(name.replace(".", "_"), concrete(args)) for c in truth for name, args in c.items()]
        yield "accepted values", right
    (name, args), *rest = rng.sample(right, len(right))
    yield "calls reversed", right[::-1]
    yield "call dropped", rest
    yield "call doubled", [*right, (name, args)]
    yield "other function", [(rng.choice(offered), args), *rest]
    yield "unknown function", [(name + "2", args), *rest]
    yield "argument added", [(name, {**args, "extra": 1}), *rest]
    for key in args:
        yield "argument dropped", [(name, {k: v for k, v in args.items() if k != key}), *rest]
    for kind, mutate in VALUE_MUTATIONS.items():
        keys = [key for key in args if repr(mutate(args[key])) != repr(args[key])]
        for key in rng.sample(keys, min(1, len(keys))):
            yield kind, [(name, {**args, key: mutate(args[key])}), *rest]


def judge(row, truth, calls):
    if truth is None:
        # This rule is in the package's runner, which cannot be imported without the SDKs.
        return bool(calls) != ("irrelevance" in row["id"])
    decoded = [{name: args} for name, args in calls]
    return ast_checker(row["function"], decoded, truth, Language.PYTHON, row["id"], "m")["valid"]


def read(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()] if path.exists() else []


for path in map(pathlib.Path, sys.argv[1:]):
    truths = {a["id"]: a["ground_truth"] for a in read(path.parent / "possible_answer" / path.name)}
    for row in read(path):
        truth = truths.get(row["id"])
        distinct = {}
        for kind, calls in answers(row, truth):
            distinct.setdefault(repr(calls), (kind, calls))
        for kind, calls in distinct.values():
            sent = [{"name": name, "arguments": json.dumps(args)} for name, args in calls]
            valid = judge(row, truth, calls)
            print(json.dumps({"id": row["id"], "kind": kind, "calls": sent, "valid": valid}))
