// A family is a template from the `trl` wheel, the parsers that vLLM's recipes name for it, and the
// tokens that its tokenizer adds. Those in `special` are dropped from the text unless a parser asks
// to keep them, and the first of `ends` that the template writes ends the model's turn.

const QWEN = {
  reasoningParser: 'qwen3',
  thinks: true,
  ends: ['<|im_end|>'],
  special: ['<|im_start|>'],
  plain: ['<think>', '</think>', '<tool_call>', '</tool_call>'],
}

export const FAMILIES = {
  'qwen3.6': { ...QWEN, template: 'qwen3_6', toolParser: 'qwen3_coder' },
  qwen3: { ...QWEN, template: 'qwen3', toolParser: 'hermes', sglangToolParser: 'qwen' },
  gemma4: {
    template: 'gemma4_v10',
    toolParser: 'gemma4',
    reasoningParser: 'gemma4',
    thinks: false,
    ends: ['<turn|>', '<|tool_response>'],
    special: [
      ...['<|turn>', '<|think|>', '<|channel>', '<channel|>', '<|"|>', '<|tool>', '<tool|>'],
      ...['<|tool_call>', '<tool_call|>', '<tool_response|>'],
    ],
    plain: [],
  },
  glm: {
    template: 'glm5_1',
    toolParser: 'glm47',
    reasoningParser: 'glm45',
    thinks: true,
    ends: ['<|user|>', '<|observation|>'],
    special: ['<|system|>', '<|assistant|>'],
    plain: [...QWEN.plain, '<arg_key>', '</arg_key>', '<arg_value>', '</arg_value>'],
  },
  'llama3.1': {
    template: 'llama3_1',
    toolParser: 'llama3_json',
    sglangToolParser: 'llama3',
    thinks: false,
    // The template writes one call a message. The model joins several with this.
    callSeparator: '; ',
    ends: ['<|eot_id|>'],
    special: ['<|python_tag|>', '<|start_header_id|>', '<|end_header_id|>'],
    plain: [],
  },
}
