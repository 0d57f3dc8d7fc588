import type { Dialect } from '../client/client.ts'
import type { JsonAnswer } from '../client/connection.ts'
import { listAt, numberAt, textAt, valueAt } from '../json.ts'

/** What discovery has in hand when it asks an engine about itself. */
export interface EngineClues {
  model: string
  /** The model's entry in `/v1/models`. */
  entry: unknown
  headers: JsonAnswer['headers']
  /** GETs a route beside the API. It gives `undefined` for one that is absent. */
  get(path: string, query?: Record<string, string>): Promise<unknown>
}

export interface EngineFacts {
  version: string | null
  contextSize: number | null
  /** Set when the server shows that tool calls cannot work, with the fix. */
  toolsOff?: string
  /** Set when it shows that they may not. */
  toolsDoubt?: string
}

export interface Engine extends Dialect {
  name: string
  matches(inquiry: EngineClues): boolean | Promise<boolean>
  describe(inquiry: EngineClues): Promise<EngineFacts>
  /** Which request shape its `/tokenize` takes, if it has one. */
  tokenizer?: 'messages' | 'template'
  /** It serves its one model under any name, or may route names that it does not list. */
  takesAnyName?: true
  /** With `ignore_eos` it writes until the budget is spent. A strict API refuses the field. */
  takesIgnoreEos?: true
  /** It runs each request in a slot, and only that slot keeps the request's prefix. */
  hasSlots?: true
  /** It may run on the processors, where any other work on its machine slows it. */
  mayRunOnCpu?: true
  /** Its prefix cache is one pool that all requests share. */
  cachesBlocks?: true
  /** It continues a last assistant message unasked. */
  continuesUnasked?: true
  /** Its API has no such field, and it drops one without a word. */
  lacksToolChoice?: true
}

const KWARGS = { chat_template_kwargs: { enable_thinking: false, thinking: false } }
const TEMPLATE_SWITCH = { chat: KWARGS, messages: KWARGS, responses: KWARGS }
const THINKING_OFF = { thinking: { type: 'disabled' } }
/** For a server that may have any engine behind it. */
const EITHER_SWITCH = { ...TEMPLATE_SWITCH, messages: { ...KWARGS, ...THINKING_OFF } }

const ownedBy = (owner: string, { entry }: EngineClues): boolean =>
  textAt(entry, 'owned_by') === owner

const vllm: Engine = {
  name: 'vllm',
  cachesBlocks: true,
  cacheSwitch: 'cache_salt',
  // Only recent releases read a salt on Messages, and the others ignore it without a word.
  extendedApis: ['responses'],
  tokenizer: 'messages',
  noThink: TEMPLATE_SWITCH,
  thinkingBudgetField: 'thinking_token_budget',
  takesIgnoreEos: true,
  reasoningParserFix: 'Restart vLLM with a --reasoning-parser for this model',
  matches: (inquiry) => ownedBy('vllm', inquiry),
  describe: async ({ entry, get }) => ({
    version: textAt(await get('/version'), 'version'),
    contextSize: numberAt(entry, 'max_model_len'),
  }),
}

const llamaCpp: Engine = {
  name: 'llama.cpp',
  mayRunOnCpu: true,
  cacheSwitch: 'cache_prompt',
  extendedApis: ['responses'],
  tokenizer: 'template',
  noThink: TEMPLATE_SWITCH,
  // Some builds ignore it when they were started with a --reasoning-budget.
  thinkingBudgetField: 'thinking_budget_tokens',
  takesAnyName: true,
  takesIgnoreEos: true,
  continuesUnasked: true,
  hasSlots: true,
  reasoningParserFix: 'Restart llama-server with --jinja and --reasoning-format deepseek',
  matches: (inquiry) => ownedBy('llamacpp', inquiry) || inquiry.headers.server === 'llama.cpp',
  async describe({ model, entry, get }) {
    const own = await get('/props')
    // A router has no window of its own. Loading the model is left to the warm-up, which can wait.
    const isRouter = !numberAt(own, 'default_generation_settings', 'n_ctx')
    const props = (isRouter ? await get('/props', { model, autoload: 'false' }) : undefined) ?? own
    return {
      version: textAt(props, 'build_info'),
      // `n_ctx` is one slot's window. `n_ctx_train` is only what the model could take.
      contextSize:
        numberAt(entry, 'meta', 'n_ctx') || numberAt(props, 'default_generation_settings', 'n_ctx'),
      // Some builds then fall back to a generic format, and others drop the tools without a word.
      toolsDoubt:
        valueAt(props, 'chat_template_caps', 'supports_tools') === false
          ? "the model's chat template has no place for tools, so it may never see them. Give llama-server another with --chat-template-file."
          : undefined,
    }
  },
}

/** Its longest prompt is always this far under the window, to leave room for output. */
const SGLANG_MARGIN = 6

const sglang: Engine = {
  name: 'sglang',
  cachesBlocks: true,
  cacheSwitch: 'cache_salt',
  tokenizer: 'messages',
  // Its Messages API drops template arguments.
  noThink: { ...TEMPLATE_SWITCH, messages: THINKING_OFF },
  takesIgnoreEos: true,
  reasoningParserFix: 'Restart SGLang with a --reasoning-parser for this model',
  matches: (inquiry) => ownedBy('sglang', inquiry),
  async describe({ entry, get }) {
    // This body lists every launch argument, keys included, so only chosen fields leave here.
    const info = (await get('/server_info')) ?? (await get('/get_server_info'))
    const nominal = numberAt(entry, 'max_model_len') ?? numberAt(info, 'context_length')
    // A KV cache that is smaller than the context length lowers the longest prompt.
    const longest = numberAt(info, 'max_req_input_len')
    const isLower = longest && longest < (nominal ?? Number.POSITIVE_INFINITY) - SGLANG_MARGIN
    return {
      version: textAt(info, 'version'),
      contextSize: isLower ? longest : nominal,
      toolsOff:
        valueAt(info, 'tool_call_parser') === null
          ? 'Restart SGLang with a --tool-call-parser for this model.'
          : undefined,
    }
  },
}

const liteLlmVersion = async ({ headers, get }: EngineClues): Promise<string | null> =>
  textAt(headers, 'x-litellm-version') ?? textAt(await get('/health/readiness'), 'litellm_version')

const liteLlm: Engine = {
  name: 'litellm',
  cacheSwitch: 'none',
  noThink: EITHER_SWITCH,
  takesAnyName: true,
  renamesReasoning: true,
  padsCachedTokens: true,
  matches: async (inquiry) =>
    (await liteLlmVersion(inquiry)) !== null ||
    listAt(await inquiry.get('/model_group/info'), 'data').length > 0,
  async describe(inquiry) {
    const groups = listAt(await inquiry.get('/model_group/info'), 'data')
    const group = groups.find((candidate) => textAt(candidate, 'model_group') === inquiry.model)
    return {
      // Recent releases tell their version only on the route that needs a key.
      version:
        (await liteLlmVersion(inquiry)) ??
        textAt(await inquiry.get('/health/readiness/details'), 'litellm_version'),
      contextSize:
        numberAt(group, 'max_input_tokens') ?? numberAt(inquiry.entry, 'max_input_tokens'),
    }
  },
}

const ollama: Engine = {
  name: 'ollama',
  mayRunOnCpu: true,
  padsCachedTokens: true,
  lacksToolChoice: true,
  hasSlots: true,
  cacheSwitch: 'none',
  noThink: {
    chat: { reasoning_effort: 'none' },
    messages: THINKING_OFF,
    responses: { reasoning: { effort: 'none' } },
  },
  matches: async ({ get }) => textAt(await get('/api/version'), 'version') !== null,
  async describe({ model, get }) {
    // The window shows only while the model is loaded.
    const loaded = listAt(await get('/api/ps'), 'models').find((candidate) =>
      [model, `${model}:latest`].includes(
        textAt(candidate, 'name') ?? textAt(candidate, 'model') ?? '',
      ),
    )
    return {
      version: textAt(await get('/api/version'), 'version'),
      contextSize: numberAt(loaded, 'context_length'),
    }
  },
}

const lmStudio: Engine = {
  name: 'lm-studio',
  mayRunOnCpu: true,
  cacheSwitch: 'none',
  noThink: EITHER_SWITCH,
  takesAnyName: true,
  reasoningParserFix:
    'In LM Studio, turn on the developer setting that separates reasoning_content',
  // It answers 200 at any path, so only the shape tells.
  matches: async ({ get }) => listAt(await get('/api/v0/models'), 'data').length > 0,
  async describe({ model, get }) {
    const isOurs = (candidate: unknown): boolean => textAt(candidate, 'id') === model
    const instances = async (): Promise<unknown[]> =>
      listAt(await get('/api/v1/models'), 'models').flatMap((one) =>
        listAt(one, 'loaded_instances'),
      )
    const listed = listAt(await get('/api/v0/models'), 'data').find(isOurs)
    return {
      version: null,
      // `max_context_length` is only what the model could take.
      contextSize:
        numberAt(listed, 'loaded_context_length') ??
        numberAt((await instances()).find(isOurs), 'config', 'context_length'),
    }
  },
}

const simulator: Engine = {
  ...vllm,
  takesIgnoreEos: undefined,
  reasoningParserFix: undefined,
  name: 'simulator',
  extendedApis: ['messages', 'responses'],
  matches: (inquiry) => ownedBy('tool-eval-simulator', inquiry),
}

/** Any other server that speaks the OpenAI API. */
export const UNKNOWN_ENGINE: Engine = {
  name: 'unknown',
  cacheSwitch: 'none',
  tokenizer: 'messages',
  noThink: EITHER_SWITCH,
  takesAnyName: true,
  matches: () => true,
  describe: async ({ entry }) => ({
    version: null,
    contextSize:
      numberAt(entry, 'max_model_len') ??
      numberAt(entry, 'context_length') ??
      numberAt(entry, 'context_window') ??
      numberAt(entry, 'max_input_tokens'),
  }),
}

/** Those that show in `/v1/models` come first, since asking them costs no request. */
export const ENGINES: Engine[] = [simulator, vllm, llamaCpp, sglang, liteLlm, ollama, lmStudio]
