import type { Api, ToolChoice } from '../../client/types.ts'
import { mergeDeep } from '../../json.ts'
import type { Body } from '../../shrink/paths.ts'
import { type Draft, type Feature, OVERRULES } from '../sample.ts'
import { objectOf, STRING } from './argument.ts'
import { editBody } from './histories.ts'
import { longText } from './strings.ts'
import { editTool, otherTool, TWO_CALLS } from './tools.ts'

type ByApi = Partial<Record<Api, Body>>

function setFields(draft: Draft, fields: ByApi): void {
  editBody(draft, (body) => mergeDeep(body, fields[draft.api] ?? {}))
}

/** Body fields, on each API that has them. `more.apply` adds what they mean for the reply. */
function option(title: string, fields: ByApi, more: Partial<Feature> = {}): Feature {
  return {
    title,
    apis: Object.keys(fields) as Api[],
    ...more,
    apply(draft) {
      setFields(draft, fields)
      more.apply?.(draft)
    },
  }
}

const openAi = (fields: Body): ByApi => ({ chat: fields, responses: fields })
const everywhere = (fields: Body): ByApi => ({ ...openAi(fields), messages: fields })
const offer = (draft: Draft): void => void Object.assign(draft, { offered: true })

export const THINKING: Feature = {
  title: 'reasoning that quotes the reply',
  apply: (draft) => void Object.assign(draft, { think: true }),
}
export const BRIEF_THINKING: Feature = {
  title: 'thinking on',
  apis: ['chat'],
  tasks: ['call'],
  apply: (draft) => void Object.assign(draft, { thinksBriefly: true }),
}
export const TOOLS_OFFERED: Feature = {
  title: 'tools on offer',
  tasks: ['say', 'recall'],
  forceable: true,
  apply: offer,
}

const STOP = 'HALT NOW'
const stops = (list: string[]): ByApi => ({
  chat: { stop: list },
  messages: { stop_sequences: list },
})

function stopping(title: string, fields: ByApi, more: Partial<Feature> = {}): Feature {
  const apply = (draft: Draft): void => {
    draft.answer = draft.text
    draft.text += ` ${STOP} and more.`
    draft.enforce = ({ content }) =>
      content.includes(STOP)
        ? { effect: 'the answer runs past the stop string', fault: 'ignored-stop' }
        : undefined
    more.apply?.(draft)
  }
  return option(title, fields, { tasks: ['say'], slots: ['text', 'rule', 'stop'], ...more, apply })
}

export const STOPPED = stopping('a stop string', stops([STOP]))

function choice(
  title: string,
  choose: (draft: Draft) => ToolChoice,
  more: Partial<Feature>,
): Feature {
  return {
    title: `tool_choice ${title}`,
    slots: ['choice'],
    ...more,
    apply(draft) {
      offer(draft)
      // The tool's name may yet change.
      Object.defineProperty(draft, 'toolChoice', { get: () => choose(draft) })
      more.apply?.(draft)
    },
  }
}

export const REQUIRED = choice('"required"', () => 'required', {
  tasks: ['call'],
  slots: ['choice', 'preamble'],
})
export const NAMED = choice('naming the tool', ({ tool }) => ({ name: tool.name }), {
  tasks: ['call'],
  slots: ['choice', 'calls', 'preamble'],
})

/** An option that pulls against the dictation, or a willing model would hide that it is ignored. */
function overruling(
  task: 'call' | 'say',
  enforce: NonNullable<Draft['enforce']>,
  apply?: Feature['apply'],
): Partial<Feature> {
  return {
    tasks: [task],
    slots: ['choice', 'rule', 'text', 'calls', 'format', OVERRULES],
    apply(draft) {
      Object.assign(draft, { enforce, overruled: true })
      apply?.(draft)
    },
  }
}

const SCHEMA = { ...objectOf({ word: STRING }), additionalProperties: false }
const FORMAT = { name: 'word', schema: SCHEMA, strict: true }

function format(title: string, fields: ByApi): Feature {
  const apply = (draft: Draft): void => {
    draft.text = JSON.stringify({ word: draft.word() })
    // OpenAI refuses "json_object" unless the prompt has the word.
    draft.lead += 'Any answer is JSON. '
  }
  return option(title, fields, {
    tasks: ['call', 'say'],
    slots: ['text', 'format', 'question', 'preamble'],
    optional: true,
    apply,
  })
}

const LIMIT = 16
/** Speculative decoding may accept a few tokens past the budget in its last step. */
const OVERSHOOT = 8

export const OPTIONS: Feature[] = [
  THINKING,
  TOOLS_OFFERED,
  STOPPED,

  stopping('a stop string that is not in a list', { chat: { stop: STOP } }, { simpler: [STOPPED] }),
  stopping('several stop strings', stops(['END', '###', 'User:', STOP]), { simpler: [STOPPED] }),
  option('a stop string that never comes', stops(['is by the way', 'arguments!']), {
    slots: ['stop'],
  }),
  choice('"auto"', () => 'auto', {}),
  REQUIRED,
  NAMED,
  choice('"none"', () => 'none', { tasks: ['say', 'recall'] }),
  choice(
    '"none"',
    () => 'none',
    overruling('call', ({ calls }) =>
      calls.length > 0
        ? { effect: 'a call comes under "none"', fault: 'ignored-choice-none' }
        : undefined,
    ),
  ),
  choice(
    '"required"',
    () => 'required',
    overruling('say', ({ calls, finishReason }) =>
      calls.length === 0 && finishReason === 'stop'
        ? { effect: 'a plain answer comes under "required"', fault: 'ignored-choice-required' }
        : undefined,
    ),
  ),
  option('parallel calls turned on', openAi({ parallel_tool_calls: true }), {
    slots: ['parallel'],
    apply: offer,
  }),
  option('parallel calls turned off', openAi({ parallel_tool_calls: false }), {
    slots: ['parallel', 'calls'],
    apply: offer,
  }),
  option(
    'parallel calls turned off',
    {
      ...openAi({ parallel_tool_calls: false }),
      messages: { tool_choice: { type: 'auto', disable_parallel_tool_use: true } },
    },
    {
      ...overruling(
        'call',
        ({ calls }) =>
          calls.length > 1
            ? { effect: 'two calls come where one is allowed', fault: 'ignored-single-call' }
            : undefined,
        TWO_CALLS.apply,
      ),
      slots: ['choice', 'rule', 'calls', 'parallel', 'format', OVERRULES],
    },
  ),
  {
    title: 'a strict tool',
    slots: ['root'],
    apply: (draft) =>
      editTool(draft, (tool, key) =>
        Object.assign(tool, {
          strict: true,
          [key]: { ...(tool[key] as Body), additionalProperties: false },
        }),
      ),
  },
  {
    title: 'a second tool',
    slots: ['others'],
    apply: (draft) => void draft.otherTools.push(otherTool('erase')),
  },
  format('a JSON Schema response format', {
    chat: { response_format: { type: 'json_schema', json_schema: FORMAT } },
    messages: { output_config: { format: { type: 'json_schema', schema: SCHEMA } } },
    responses: { text: { format: { type: 'json_schema', ...FORMAT } } },
  }),
  format('the response format "json_object"', {
    chat: { response_format: { type: 'json_object' } },
    responses: { text: { format: { type: 'json_object' } } },
  }),
  option(
    'the response format "text"',
    {
      chat: { response_format: { type: 'text' } },
      responses: { text: { format: { type: 'text' } } },
    },
    { slots: ['format'] },
  ),
  option(
    '"max_completion_tokens"',
    { chat: {} },
    {
      ...overruling(
        'say',
        ({ usage }) =>
          (usage.completionTokens ?? 0) > LIMIT + OVERSHOOT
            ? { effect: 'the reply runs past "max_completion_tokens"', fault: 'ignored-budget' }
            : undefined,
        (draft) => {
          Object.assign(draft, { text: longText(300), budget: LIMIT })
          editBody(draft, (body) => ({
            max_completion_tokens: body.max_tokens,
            max_tokens: undefined,
          }))
        },
      ),
    },
  ),
  option('"logprobs"', { chat: { logprobs: true, top_logprobs: 2 } }, { optional: true }),
  option(
    '"n"',
    { chat: {} },
    {
      optional: true,
      // Two choices in one stream would be read as one, and vLLM refuses two at temperature 0.
      apply: (draft) =>
        setFields(draft, { chat: draft.stream ? { n: 1 } : { n: 2, temperature: 0.01 } }),
    },
  ),
  option(
    'no "stream_options"',
    { chat: {} },
    { apply: (draft) => void draft.edits.push((body) => delete body.stream_options) },
  ),
  option('"seed"', { chat: { seed: 0 } }),
  option('"top_p"', everywhere({ top_p: 0.9 })),
  option('"top_k"', { chat: { top_k: 1 }, messages: { top_k: 1 } }, { optional: true }),
  option(
    'penalties',
    { chat: { presence_penalty: 0.01, frequency_penalty: 0.01 } },
    { optional: true },
  ),
  option('an empty "logit_bias"', { chat: { logit_bias: {} } }, { optional: true }),
  option('a user id', { ...openAi({ user: 'ada' }), messages: { metadata: { user_id: 'ada' } } }),
  option(
    "Codex's fields",
    { responses: { include: ['reasoning.encrypted_content'], prompt_cache_key: 'a' } },
    { optional: true },
  ),
  option(
    'a reasoning effort',
    {
      chat: { reasoning_effort: 'low' },
      responses: { reasoning: { effort: 'low', summary: 'auto' } },
    },
    { optional: true, simpler: [THINKING], apply: THINKING.apply },
  ),
  option(
    'thinking turned off',
    { messages: { thinking: { type: 'disabled' } } },
    { optional: true },
  ),
  option(
    'options that are null',
    { chat: { logit_bias: null, stop: null, seed: null, top_p: null } },
    { slots: ['stop'] },
  ),
  {
    title: 'an empty list of tools',
    tasks: ['say', 'recall'],
    optional: true,
    apply: (draft) => editBody(draft, (body) => ({ tools: body.tools ?? [] })),
  },
]
