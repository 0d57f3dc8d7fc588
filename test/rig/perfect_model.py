"""Asks the simulator for the right turn, and writes it as a family's model would.

The variable RIG holds {"simulator": ORIGIN, "family": a row of families.ts}.
"""
import json
import os
import urllib.request

RIG = json.loads(os.environ["RIG"])
FAMILY = RIG["family"]
THOUGHT = "Let me see which of the tools fits this, if any, and then reply briefly."
QUESTION = [{"role": "user", "content": "?"}]
BUDGETS = ("max_tokens", "max_completion_tokens", "max_output_tokens")


def generate(path: str, body: dict, tokenizer, template_kwargs: dict, schema: dict | str | None) -> list[int]:
    """The tokens of the right reply to a request. `schema` is the JSON grammar that binds it, if any."""
    turn = ask_simulator(path, body)
    if schema and turn["calls"]:
        turn = as_constrained_json(turn, json.loads(schema) if isinstance(schema, str) else schema)
    thinks = "reasoningParser" in FAMILY and template_kwargs.get("enable_thinking", FAMILY["thinks"])
    text = write_turn(turn, tokenizer, thinks)
    return [*tokenizer.encode(text, add_special_tokens=False), tokenizer.eos_token_id]


def ask_simulator(path: str, body: dict) -> dict:
    """The turn as reasoning, content and calls, uncut: the budget is counted in the rig's tokens."""
    whole = {key: value for key, value in body.items() if key not in BUDGETS} | {"stream": False}
    request = urllib.request.Request(RIG["simulator"] + path, json.dumps(whole).encode())
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
        reply = json.load(response)
    if "choices" in reply:
        message = reply["choices"][0]["message"]
        return {
            "reasoning": message.get("reasoning") or message.get("reasoning_content"),
            "content": message.get("content") or "",
            "calls": [call["function"] for call in message.get("tool_calls") or []],
        }
    items = reply.get("output") or reply.get("content") or []
    parts = [part for item in items for part in item.get("content", [item])]
    text = lambda *types: "".join(p.get("text", p.get("thinking")) for p in parts if p["type"] in types)
    return {
        "reasoning": text("reasoning_text", "thinking"),
        "content": text("output_text", "text"),
        "calls": [
            {"name": shown_name(part), "arguments": part.get("arguments") or json.dumps(part["input"])}
            for part in parts
            if part["type"] in ("function_call", "tool_use")
        ],
    }


def shown_name(call: dict) -> str:
    """vLLM shows the model a namespace's function under both names."""
    return "__".join(filter(None, [call.get("namespace"), call["name"]]))


def write_turn(turn: dict, tokenizer, thinks: bool) -> str:
    """What the template writes for this turn, after the generation prompt and before its end."""
    if len(turn["calls"]) > 1 and "callSeparator" in FAMILY:
        alone = [write_turn(turn | {"calls": [call]}, tokenizer, thinks) for call in turn["calls"]]
        return FAMILY["callSeparator"].join(alone)

    message = {"role": "assistant", "content": turn["content"]}
    if thinks:
        message["reasoning"] = message["reasoning_content"] = turn["reasoning"] or THOUGHT
    if turn["calls"]:
        functions = [{"name": c["name"], "arguments": json.loads(c["arguments"] or "{}")} for c in turn["calls"]]
        message["tool_calls"] = [{"id": "0", "type": "function", "function": f} for f in functions]

    def render(messages: list, opened: bool) -> str:
        return tokenizer.apply_chat_template(
            messages, tokenize=False, add_generation_prompt=opened, enable_thinking=thinks
        )

    prompt, whole = render(QUESTION, True), render([*QUESTION, message], False)
    # Gemma's prompt closes an empty thought, which its template leaves out of the history.
    while not whole.startswith(prompt):
        prompt = prompt[: prompt.rindex("<")]
    text = whole[len(prompt) :]
    for end in FAMILY["ends"]:
        text = text.split(end)[0]
    return text


def as_constrained_json(turn: dict, schema: dict) -> dict:
    """Under a JSON grammar, calls are a list for `required` and bare arguments for a named tool."""
    calls = [{"name": c["name"], "parameters": json.loads(c["arguments"])} for c in turn["calls"]]
    value = calls if schema.get("type") == "array" else calls[0]["parameters"]
    return turn | {"calls": [], "content": json.dumps(value, ensure_ascii=False)}
