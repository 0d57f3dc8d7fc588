import { WIRE_FORMATS } from '../client/formats.ts'
import type { ChatRequest, Message, ToolSpec } from '../client/types.ts'
import { createRandom } from '../random.ts'
import type { Body } from '../shrink/paths.ts'
import { dictateCall, dictatePreamble, dictateText, RECALL, THINK } from './instructions.ts'
import type { Draft, DueCall, Feature, HistoryStep, Sample } from './sample.ts'

/** A marked text, by which one can tell whether its place reaches the prompt. */
export interface MarkedText {
  what: string
  code: string
  spoken?: 'spoken' | 'in order'
  /** The feature that it came from. */
  owner?: Feature
}

/** A request, and the reply that is right. */
export interface Built extends Pick<Draft, 'preamble' | 'think' | 'ask' | 'enforce' | 'overruled'> {
  sample: Sample
  /** Its budget is 0 unless a feature sets one, and is sized as it is sent. */
  body: Body
  thinking: ChatRequest['thinking']
  /** The characters of the right reply. */
  replyLength: number
  messages: Message[]
  calls: DueCall[]
  text: string
  parts: MarkedText[]
  /** The feature that each parameter of the first call came from. */
  owners: Map<string, Feature>
}

/** Common words, so that it counts the same wherever it stands. */
export const PADDING = ' and one more time we go over all the very same words here again'

const LEADS = [
  '',
  'This is a test. ',
  'Be exact. ',
  'Here is your task. ',
  'Do only this. ',
  'Read with care. ',
  'One small job. ',
  'Now for the next step. ',
]
const WORDS = (
  'amber birch cedar delta ember flint grove heron ivory jade kite lemon maple north olive pearl ' +
  'quartz river stone tulip urban violet wheat yarn zebra acorn brook cloud daisy eagle'
).split(' ')

export const LOOKUP: ToolSpec = {
  name: 'lookup',
  description: 'Looks up.',
  parameters: { type: 'object', properties: { key: { type: 'string' } } },
}

/** `padded` names the parts to lengthen by `PADDING`, by their place in `parts`. */
export function build(sample: Sample, padded: readonly number[] = []): Built {
  const { api, stream, task, wording } = sample
  const parts: MarkedText[] = []
  const draft = openDraft(sample, parts, padded)
  const features = sample.features.flatMap((feature) => {
    const known = draft.args.length
    feature.apply(draft)
    for (const part of parts) part.owner ??= feature
    return draft.args.slice(known).map(() => feature)
  })

  const { tool, args, names } = declare(draft)
  const calls = task === 'call' ? [{ name: tool.name, args }, ...draft.otherCalls] : []
  const lead =
    task === 'recall' && parts.length === 0 ? `${draft.part('the question', 'spoken')} ` : ''
  const question = [
    draft.lead + lead + LEADS[wording % LEADS.length],
    draft.think ? `${THINK} ` : '',
    draft.steps.length > 0 ? 'Use lookup. Then: ' : '',
    instructionOf(draft, calls),
  ].join('')
  const messages: Message[] = [
    ...draft.before,
    { role: 'user', content: question },
    ...draft.steps.flatMap(messagesOf),
    ...draft.after,
  ]
  const looksUp = messages.some(({ role }) => role === 'tool')
  const offered = draft.offered || draft.args.length > 0
  const tools = [...draft.otherTools, ...(offered ? [tool] : []), ...(looksUp ? [LOOKUP] : [])]

  const encoded = WIRE_FORMATS[api].encode({
    model: '',
    messages,
    tools,
    toolChoice: draft.toolChoice,
    stream,
    maxTokens: draft.budget ?? 0,
    sampling: { temperature: 0 },
  })
  const body: Body = JSON.parse(JSON.stringify({ ...encoded, stream: stream || undefined }))
  for (const edit of draft.edits) edit(body)

  const owners = new Map(features.map((feature, index) => [names[index] ?? '', feature]))
  const { preamble, think, ask, enforce, overruled } = draft
  const text = draft.answer ?? draft.text
  return {
    sample,
    body,
    thinking: thinkingOf(draft),
    replyLength: JSON.stringify(
      task === 'call' ? [calls, preamble] : task === 'say' ? text : parts.map(({ code }) => code),
    ).length,
    messages,
    calls,
    text,
    parts,
    owners,
    preamble,
    think,
    ask,
    enforce,
    overruled,
  }
}

/** Thought that is cut short may spill into the text, so only a call can do with that. */
function thinkingOf({ think, thinksBriefly, api, task }: Draft): Built['thinking'] {
  if (!think && !thinksBriefly) return 'off'
  return api === 'chat' && task === 'call' ? 'brief' : undefined
}

function openDraft(sample: Sample, parts: MarkedText[], padded: readonly number[]): Draft {
  const { api, stream, task, seed } = sample
  const random = createRandom(seed, 'dictation')
  const words = random.shuffle(WORDS)
  const firstCode = random.int(2000, 8000)
  let used = 0
  const word = (): string => {
    const lap = Math.floor(used / words.length)
    return `${words[used++ % words.length]}${lap || ''}`
  }
  return {
    api,
    stream,
    task,
    word,
    part(what, spoken) {
      const code = `K${firstCode + parts.length * 37}`
      const padding = padded.includes(parts.length) ? PADDING : ''
      parts.push({ what, code, spoken })
      return `Note${padding} code ${code}.`
    },
    tool: { name: 'save', description: 'Saves.', parameters: {} },
    args: [],
    offered: task === 'call',
    otherTools: [],
    otherCalls: [],
    text: `The ${word()} is by the ${word()}.`,
    before: [],
    lead: '',
    steps: [],
    after: [],
    edits: [],
  }
}

/** Optional parameters go last, since a grammar may hold the model to that order. */
function declare(draft: Draft): { tool: ToolSpec; args: Body; names: string[] } {
  const plain = { schema: { type: 'string' }, value: draft.word() }
  const given: Draft['args'] = draft.args.length > 0 || draft.takesNothing ? draft.args : [plain]
  const named = given.map((each) => ({ ...each, name: each.name ?? draft.word() }))
  const required = named.filter(({ optional }) => !optional)
  const all = [...required, ...named.filter(({ optional }) => optional)]
  const parameters = {
    type: 'object',
    properties: Object.fromEntries(all.map(({ name, schema }) => [name, schema])),
    ...(required.length > 0 && { required: required.map(({ name }) => name) }),
    ...draft.tool.parameters,
  }
  const sent = all.filter(({ value }) => value !== undefined)
  return {
    tool: { ...draft.tool, parameters },
    args: Object.fromEntries(sent.map(({ name, value }) => [name, value])),
    names: named.map(({ name }) => name),
  }
}

function instructionOf({ task, text, ask, preamble }: Draft, calls: Built['calls']): string {
  if (task === 'recall') return RECALL
  if (task === 'say') return ask ?? dictateText(text)
  return [
    calls.length > 1 ? 'In this one reply:\n' : '',
    preamble ? dictatePreamble(preamble) : '',
    calls.map(({ name, args }) => dictateCall(name, args)).join('\n'),
  ].join('')
}

export function messagesOf({ content, reasoning, calls }: HistoryStep): Message[] {
  return [
    { role: 'assistant', content, reasoning, calls },
    ...calls.map(({ id, result }): Message => ({ role: 'tool', callId: id, content: result })),
  ]
}
