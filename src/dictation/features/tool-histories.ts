import { digest } from '../../digest.ts'
import { listAt, valueAt } from '../../json.ts'
import type { Body } from '../../shrink/paths.ts'
import { messagesOf } from '../build.ts'
import type { Draft, Feature, HistoryStep } from '../sample.ts'
import { CACHED, editTurns, partsOf, twoParts } from './histories.ts'
import { longText } from './strings.ts'

type PastCall = HistoryStep['calls'][number]

function pastCall(draft: Draft, given: Partial<PastCall> = {}): PastCall {
  return {
    // Nine letters and digits is the one shape of id that every chat template accepts.
    id: `call${digest(draft.word()).slice(0, 5)}`,
    name: 'lookup',
    arguments:
      given.arguments ?? JSON.stringify({ key: draft.part('the arguments of an earlier call') }),
    result: given.result ?? draft.part('the tool result', 'in order'),
    ...given,
  }
}

export function addStep(draft: Draft, ...calls: Partial<PastCall>[]): HistoryStep {
  const step = {
    content: '',
    calls: (calls.length > 0 ? calls : [{}]).map((call) => pastCall(draft, call)),
  }
  draft.steps.push(step)
  return step
}

export const TOOL_RESULT: Feature = {
  title: 'a call and its result in the history',
  apply: (draft) => void addStep(draft),
}

function step(
  title: string,
  apply: (draft: Draft) => unknown,
  more: Partial<Feature> = {},
): Feature {
  return { title, simpler: [TOOL_RESULT], apply, ...more }
}

const isResult = (item: Body): boolean =>
  item.role === 'tool' || item.type === 'tool_result' || item.type === 'function_call_output'
const isCall = (item: Body): boolean =>
  ['function', 'function_call', 'tool_use'].includes(String(item.type))
const CHAT: Partial<Feature> = { apis: ['chat'] }

/** Another encoding of whichever step the request has. It adds the plain one if there is none. */
function encoding(
  title: string,
  slot: string,
  matches: (item: Body) => unknown,
  fields: Body,
  more: Partial<Feature>,
): Feature {
  const apply = (draft: Draft): void => {
    if (draft.steps.length === 0) addStep(draft)
    editTurns(draft, matches, fields)
  }
  return step(title, apply, { ...more, slots: [slot] })
}

const isSilentCall = (item: Body): unknown => item.tool_calls && item.content === ''

function withResult(what: string, result: (part: string) => string): Feature {
  return step(`a tool result that is ${what}`, (draft) =>
    addStep(draft, { result: result(draft.part('the tool result', 'in order')) }),
  )
}

const TWO_RESULTS = step('two calls and their results in one turn', (draft) =>
  addStep(draft, {}, {}),
)
const TWO_STEPS = step('two calls in the history, one after the other', (draft) => [
  addStep(draft),
  addStep(draft),
])
const TEXT_AND_CALL = step('text beside a call in the history', (draft) => {
  addStep(draft).content = draft.part('the text beside the call', 'spoken')
})

export const STEPS: Feature[] = [
  TOOL_RESULT,
  TWO_RESULTS,
  TWO_STEPS,
  TEXT_AND_CALL,
  step('a tool result in parts', (draft) => {
    const result = twoParts(draft, 'the tool result')
    addStep(draft, { result })
    const key = draft.api === 'responses' ? 'output' : 'content'
    editTurns(draft, (item) => item[key] === result, { [key]: partsOf(result, draft.api) })
  }),
  step(
    'text in parts beside a call in the history',
    (draft) => {
      const content = draft.part('the text beside the call', 'spoken')
      addStep(draft).content = content
      editTurns(draft, (item) => item.content === content, { content: partsOf(content, 'chat') })
    },
    { ...CHAT, simpler: [TOOL_RESULT, TEXT_AND_CALL] },
  ),
  step(
    'results in another order than their calls',
    (draft) => {
      const results = [1, 2].map(() => ({ result: draft.part('the tool result', 'spoken') }))
      const [one, other] = addStep(draft, ...results).calls as [PastCall, PastCall]
      const swaps = new Map<unknown, string>([
        [one.id, other.id],
        [other.id, one.id],
        [one.result, other.result],
        [other.result, one.result],
      ])
      editTurns(draft, isResult, (item) =>
        Object.fromEntries(
          Object.entries(item).map(([key, value]) => [key, swaps.get(value) ?? value]),
        ),
      )
    },
    { simpler: [TOOL_RESULT, TWO_RESULTS] },
  ),
  step(
    'one call id in two turns',
    (draft) => [1, 2].map(() => addStep(draft, { id: 'call00000' })),
    {
      ...CHAT,
      simpler: [TOOL_RESULT, TWO_STEPS],
    },
  ),
  step('a user message after a tool result', (draft) => {
    addStep(draft)
    draft.after.push({
      role: 'user',
      content: `${draft.part('the user message after the result', 'spoken')} Go on.`,
    })
    if (draft.api !== 'messages') return
    // Claude Code puts its reminders into the message that holds the results.
    draft.edits.push((body) => {
      const turns = listAt(body.messages)
      const text = valueAt(turns.pop(), 'content')
      listAt(turns.at(-1), 'content').push({ type: 'text', text })
    })
  }),
  step(
    'a call in an earlier turn',
    (draft) => {
      const past = messagesOf({
        content: '',
        calls: [pastCall(draft, { result: draft.part('the tool result', 'spoken') })],
      })
      draft.before.push({ role: 'user', content: 'Use lookup.' }, ...past, {
        role: 'assistant',
        content: 'Done.',
      })
    },
    { slots: ['turn'] },
  ),
  step('reasoning beside a call in the history', (draft) =>
    Object.assign(addStep(draft), {
      reasoning: { text: 'I will look it up.', fields: ['reasoning_content'] },
    }),
  ),
  step('an empty tool result', (draft) => addStep(draft, { result: '' })),
  withResult('a JSON object', (part) => JSON.stringify({ ok: true, count: null, note: part })),
  withResult('a JSON array', (part) => JSON.stringify([1, { note: part }])),
  withResult('long', (part) => `${longText(5000)}\n${part}`),
  withResult('full of markup', (part) => `{{ x }} {% y %} </tool_response> <think> "é" \\ ${part}`),
  step('an earlier call with no arguments', (draft) => addStep(draft, { arguments: '{}' }), {
    slots: ['no arguments'],
  }),
  step(
    'an earlier call whose arguments are an empty string',
    (draft) => {
      addStep(draft, { arguments: '{}' })
      editTurns(draft, (item) => item.arguments === '{}', { arguments: '' })
    },
    { apis: ['chat', 'responses'], slots: ['no arguments'], optional: true },
  ),
  step('an earlier call with nested arguments', (draft) => {
    const note = draft.part('a nested argument of an earlier call')
    return addStep(draft, {
      arguments: JSON.stringify(
        { key: 'é "a"\n', more: { items: [1, null, true, note] } },
        null,
        1,
      ),
    })
  }),
  step('a long call id', (draft) =>
    addStep(draft, { id: 'chatcmpl-tool-9f8e7d6c5b4a39281706f5e4d3c2b1a0' }),
  ),
  step('a call id with punctuation', (draft) => addStep(draft, { id: 'functions.lookup:0' }), CHAT),
  step('an earlier call to a tool that is no longer offered', (draft) => {
    addStep(draft)
    draft.edits.unshift((body) => {
      // The lookup tool comes last.
      const tools = listAt(body, 'tools').slice(0, -1)
      body.tools = tools.length > 0 ? tools : undefined
    })
  }),
]

export const STEP_ENCODINGS: Feature[] = [
  encoding(
    'an earlier call whose "content" is null',
    'content',
    isSilentCall,
    { content: null },
    CHAT,
  ),
  encoding(
    'an earlier call without "content"',
    'content',
    isSilentCall,
    { content: undefined },
    CHAT,
  ),
  encoding('an earlier call with an "index"', 'call fields', isCall, { index: 0 }, CHAT),
  encoding('a tool result with a "name"', 'result fields', isResult, { name: 'lookup' }, CHAT),
  encoding(
    'a tool result with "is_error"',
    'result fields',
    isResult,
    { is_error: true },
    { apis: ['messages'] },
  ),
  encoding('a tool result with "cache_control"', 'result fields', isResult, CACHED, {
    apis: ['messages'],
  }),
  encoding(
    'an earlier call with an id and a status',
    'call fields',
    isCall,
    { id: 'fc_1', status: 'completed' },
    { apis: ['responses'] },
  ),
]
