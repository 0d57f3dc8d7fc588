"""Grades replies with lm-eval's own rules. It reads JSON on stdin and writes JSON.

    lm-eval.py PACKAGES

PACKAGES holds lm_eval and, for NLTK's sentence model, llama_index. Neither has its dependencies,
so the files are loaded past their packages' __init__.
"""
import json
import re
import sys
import types
from pathlib import Path

import langdetect
import nltk
import yaml

packages = Path(sys.argv[1])
tasks = packages / "lm_eval" / "tasks"
nltk.data.path.insert(0, str(packages / "llama_index/core/_static/nltk_cache"))
# Raises here when the model is missing, where lm-eval would go and download it.
nltk.data.find("tokenizers/punkt_tab")
langdetect.DetectorFactory.seed = 0
for name in ["lm_eval", "lm_eval.tasks"]:
    sys.modules[name] = types.ModuleType(name)
    sys.modules[name].__path__ = [str(packages / name.replace(".", "/"))]

from lm_eval.tasks.ifeval.utils import process_results


def flexible_extract(path: str):
    """Applies a task's flexible-extract pattern and its exact_match normalisation."""
    config = yaml.load((tasks / path).read_text(), yaml.BaseLoader)
    [pattern] = [f["filter"][0]["regex_pattern"] for f in config["filter_list"] if f["name"] == "flexible-extract"]

    def extract(reply: str):
        found = [match.group(0) for match in re.finditer(pattern, reply)]
        if not found:
            return None
        answer = found[-1]
        for ignored in config["metric_list"][0].get("regexes_to_ignore", []):
            answer = re.sub(ignored, "", answer)
        return answer.strip("()")

    return extract


gsm8k = flexible_extract("gsm8k/gsm8k.yaml")
mmlu = flexible_extract("mmlu/flan_cot_zeroshot/_mmlu_flan_cot_zeroshot_template_yaml")
GRADERS = {
    "gsm8k": gsm8k,
    "mmlu": mmlu,
    "ifeval": lambda case: process_results(
        {"key": 0, "prompt": "", "instruction_id_list": [case["id"]], "kwargs": [case["kwargs"]]}, [case["reply"]]
    )["prompt_level_strict_acc"],
}
suite, cases = json.load(sys.stdin.buffer)
print(json.dumps([GRADERS[suite](case) for case in cases]))
