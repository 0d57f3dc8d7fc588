import type { Api, Message } from '../../client/types.ts'
import { isRecord } from '../../json.ts'
import { type Body, walk } from '../../shrink/paths.ts'
import type { Draft, Feature } from '../sample.ts'

/** Sets fields of the body, once it is written for its API. */
export function editBody(draft: Draft, fieldsOf: (body: Body) => Body): void {
  draft.edits.push((body) => Object.assign(body, fieldsOf(body)))
}

/** Sets fields of each message, item or block of the body's conversation that `matches`. */
export function editTurns(
  draft: Draft,
  matches: (item: Body) => unknown,
  fields: Body | ((item: Body) => Body),
): void {
  draft.edits.push((body) => {
    const items = [...walk(body.messages ?? body.input)].map(([, item]) => item)
    for (const item of items.filter(isRecord).filter(matches)) {
      Object.assign(item, typeof fields === 'function' ? fields(item) : fields)
    }
  })
}

/** A text as its API's content parts, split after its first line if it has two. */
export function partsOf(text: unknown, api: Api, more: Body = {}): Body[] {
  const pieces = /^([^\n]*\n)(.+)$/s.exec(String(text))?.slice(1) ?? [text]
  return pieces.map((piece) => ({
    type: api === 'responses' ? 'input_text' : 'text',
    text: piece,
    ...more,
  }))
}

export function twoParts(draft: Draft, what: string): string {
  return ['first', 'second']
    .map((nth) => draft.part(`the ${nth} part of ${what}`, 'spoken'))
    .join('\n')
}

export const CACHED = { cache_control: { type: 'ephemeral' } }
const hasRole = (role: string) => (item: Body) => item.role === role

function variantsOf(base: Feature) {
  return (title: string, apply: Feature['apply'], more: Partial<Feature> = {}): Feature => ({
    title,
    slots: base.slots,
    simpler: [base],
    apply,
    ...more,
  })
}

function addSystem(draft: Draft, content = draft.part('the system message', 'spoken')): void {
  draft.before.unshift({ role: 'system', content })
}

/** Responses takes a system prompt as an item too, as Codex sends it. */
function asItem(draft: Draft, role: string, content: unknown): void {
  draft.edits.push(
    (body) => void ((body.messages ?? body.input) as unknown[]).unshift({ role, content }),
  )
}

const SYSTEM: Feature = {
  title: 'a system message',
  slots: ['system'],
  apply: (draft) => addSystem(draft),
}
const system = variantsOf(SYSTEM)
const OPENAI: Partial<Feature> = { apis: ['chat', 'responses'] }

const SYSTEMS = [
  SYSTEM,
  system('an empty system message', (draft) => addSystem(draft, '')),
  system('a system message in parts', (draft) => {
    const text = twoParts(draft, 'the system message')
    if (draft.api !== 'messages') return asItem(draft, 'system', partsOf(text, draft.api))
    editBody(draft, () => ({ system: partsOf(text, 'messages', CACHED) }))
  }),
  system(
    'a developer message',
    (draft) => asItem(draft, 'developer', draft.part('the developer message', 'spoken')),
    OPENAI,
  ),
  system(
    'two system messages',
    (draft) => {
      addSystem(draft)
      asItem(draft, 'system', draft.part('the other system message', 'spoken'))
    },
    OPENAI,
  ),
]

function addTurn(draft: Draft, asked?: string, answered?: string): Message[] {
  const turn: Message[] = [
    { role: 'user', content: asked ?? draft.part('an earlier question', 'spoken') },
    { role: 'assistant', content: answered ?? draft.part('an earlier answer', 'spoken') },
  ]
  draft.before.push(...turn)
  return turn
}

const TURN: Feature = {
  title: 'an earlier turn',
  slots: ['turn'],
  apply: (draft) => void addTurn(draft),
}
const turn = variantsOf(TURN)
const isAnswer = (item: Body): boolean => item.role === 'assistant' && !item.tool_calls

function answerWith(title: string, fields: Body): Feature {
  const apply: Feature['apply'] = (draft) => {
    addTurn(draft)
    editTurns(draft, isAnswer, fields)
  }
  return turn(title, apply, { apis: ['chat'] })
}

const TURNS = [
  TURN,
  turn(
    'an earlier answer in parts',
    (draft) => {
      const text = twoParts(draft, 'an earlier answer')
      addTurn(draft, undefined, text)
      editTurns(draft, (item) => item.content === text, { content: partsOf(text, draft.api) })
    },
    { apis: ['chat', 'messages'] },
  ),
  turn(
    'an earlier answer without type, id or status',
    (draft) => {
      const [, answer] = addTurn(draft)
      const bare = { type: undefined, id: undefined, status: undefined, content: answer?.content }
      editTurns(draft, (item) => item.id === `msg_${draft.before.indexOf(answer as Message)}`, bare)
    },
    { apis: ['responses'] },
  ),
  turn('an empty earlier answer', (draft) => void addTurn(draft, undefined, ''), OPENAI),
  turn('an earlier answer with its reasoning', (draft) => {
    const reasoning = {
      text: 'I will take note.',
      fields: ['reasoning_content', 'summary'].slice(0, draft.api === 'chat' ? 1 : 2),
    }
    Object.assign(addTurn(draft)[1] ?? {}, { reasoning })
  }),
  answerWith('an earlier answer with an empty "tool_calls"', { tool_calls: [] }),
  answerWith("an earlier answer with the SDK's null fields", {
    tool_calls: null,
    function_call: null,
    refusal: null,
    audio: null,
  }),
  turn('two user messages in a row', (draft) => {
    draft.before.push({
      role: 'user',
      content: draft.part('the first of two user messages', 'spoken'),
    })
  }),
  turn('two assistant messages in a row', (draft) => {
    addTurn(draft)
    draft.before.push({
      role: 'assistant',
      content: draft.part('the second of two answers', 'spoken'),
    })
  }),
  turn(
    'a system message after the first turn',
    (draft) => {
      addTurn(draft)
      draft.before.push({
        role: 'system',
        content: draft.part('the later system message', 'spoken'),
      })
    },
    { apis: ['chat'], optional: true },
  ),
  turn('many earlier turns', (draft) => {
    addTurn(draft)
    for (let count = 0; count < 12; count++) addTurn(draft, `Note ${draft.word()}.`, 'Noted.')
  }),
]

const QUESTIONS: Feature[] = [
  {
    title: 'a user message in parts',
    slots: ['question'],
    apply(draft) {
      const first = `${draft.part('the first part of the user message', 'spoken')}\n`
      draft.lead = `${first}${draft.part('the second part of the user message', 'spoken')} `
      const more = draft.api === 'messages' ? CACHED : {}
      editTurns(
        draft,
        ({ content }) => String(content).startsWith(first),
        ({ content }) => ({ content: partsOf(content, draft.api, more) }),
      )
    },
  },
  {
    title: 'a user message with a "name"',
    slots: ['question'],
    apis: ['chat'],
    apply(draft) {
      draft.lead = `${draft.part('the user message', 'spoken')} `
      editTurns(draft, hasRole('user'), { name: 'ada' })
    },
  },
  {
    title: 'user messages without a type',
    slots: ['question'],
    apis: ['responses'],
    apply: (draft) => editTurns(draft, hasRole('user'), { type: undefined }),
  },
]

export const HISTORIES: Feature[] = [...SYSTEMS, ...TURNS, ...QUESTIONS]
