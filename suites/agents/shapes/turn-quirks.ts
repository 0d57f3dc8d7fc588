import { textOfParts } from '../../../src/client/draft.ts'
import type { Api } from '../../../src/client/types.ts'
import { listAt, textAt } from '../../../src/json.ts'
import { type Body, walk, without } from '../../../src/shrink/paths.ts'
import { extras, steps } from '../../../src/shrink/turns.ts'
import { turnsKey } from './question.ts'

/** One way in which an agent's request differs from the plainest one. */
export interface Quirk {
  /** Names it in a headline, and so holds no value that varies from one agent to the next. */
  what: string
  detail?: string
  /** Other quirks stand inside it, so it is named only where none of them is needed. */
  holdsOthers?: boolean
  /** Gives a body without it. It must cope with any other having been taken out before. */
  remove(body: Body, api: Api): Body
}

type TurnEdit = (turn: Body, place: { api: Api; body: Body; at: number; next?: Body }) => Body | []

function ofTurns(what: string, change: TurnEdit, holdsOthers = false): Quirk {
  return {
    what,
    holdsOthers,
    remove(body, api) {
      const turns = listAt(body, turnsKey(body)) as Body[]
      const changed = turns.flatMap((turn, at) =>
        change(turn, { api, body, at, next: turns[at + 1] }),
      )
      return { ...body, [turnsKey(body)]: changed }
    },
  }
}

function keyQuirk(what: string, key: string, has: (value: unknown) => boolean = () => true): Quirk {
  return {
    what,
    remove: (body) =>
      without(
        body,
        [...walk(body)]
          .filter(([path, value]) => path.at(-1) === key && has(value))
          .map(([path]) => path),
      ),
  }
}

const isText = (part: unknown): boolean => textAt(part, 'text') !== null
const isAllText = ({ content }: Body): boolean => Array.isArray(content) && content.every(isText)
const isSystem = ({ role }: Body): boolean => role === 'system' || role === 'developer'

export const HISTORY: Quirk = {
  what: 'a call and its result in the history',
  holdsOthers: true,
  remove: (body) => without(body, steps(body).flat()),
}

const REASONING: Quirk = {
  what: 'reasoning in the history',
  holdsOthers: true,
  remove(body) {
    const isThought = new Map(
      [...walk(body)].map(([path, value]) => [
        path.join(),
        typeof value === 'string' || /^(reasoning|thinking)$/.test(textAt(value, 'type') ?? ''),
      ]),
    )
    return without(
      body,
      extras(body)
        .flat()
        .filter((path) => isThought.get(path.join())),
    )
  },
}

/** How agents write a conversation otherwise than a plain client does. */
export const TURN_QUIRKS: Quirk[] = [
  ofTurns('a system message inside `messages`', (turn, { api }) =>
    api === 'messages' && isSystem(turn) ? [] : turn,
  ),
  ofTurns('the role `developer`', (turn) =>
    turn.role === 'developer' ? { ...turn, role: 'system' } : turn,
  ),
  ofTurns(
    'a system or developer message beside `instructions`',
    (turn, { body }) => (body.instructions && isSystem(turn) ? [] : turn),
    true,
  ),
  ofTurns('several user messages in a row', (turn, { next }) =>
    turn.role === 'user' && next?.role === 'user' ? [] : turn,
  ),
  keyQuirk('`cache_control` on a block', 'cache_control'),
  keyQuirk('`is_error` on a tool result', 'is_error'),
  keyQuirk(
    '`encrypted_content: null` on reasoning',
    'encrypted_content',
    (value) => value === null,
  ),
  {
    what: '`system` as a list of blocks',
    holdsOthers: true,
    remove: (body) =>
      Array.isArray(body.system) ? { ...body, system: textOfParts(body.system) } : body,
  },
  ofTurns(
    "a message's text as a list of parts",
    (turn) =>
      turn.role && turn.role !== 'assistant' && isAllText(turn)
        ? { ...turn, content: textOfParts(turn.content) }
        : turn,
    true,
  ),
  ofTurns('text beside a tool result', (turn) =>
    turn.role === 'user' && Array.isArray(turn.content) && !isAllText(turn)
      ? { ...turn, content: turn.content.filter((block) => !isText(block)) }
      : turn,
  ),
  ofTurns('`content: null` beside a call', (turn) =>
    turn.content === null ? { ...turn, content: '' } : turn,
  ),
  ofTurns('an `id` on a message or a result of the client', (turn) =>
    turn.role === 'user' || isSystem(turn) || 'output' in turn ? without(turn, [['id']]) : turn,
  ),
  ofTurns('an earlier answer without its `id`, `status` or `annotations`', (turn, { api, at }) => {
    if (api !== 'responses' || turn.role !== 'assistant') return turn
    const content = (listAt(turn.content) as Body[]).map((part) => ({ annotations: [], ...part }))
    return { id: `msg_${at}`, status: 'completed', ...turn, content }
  }),
  ofTurns('earlier reasoning without its `id`', (turn, { at }) =>
    turn.type === 'reasoning' ? { ...turn, id: turn.id ?? `rs_${at}` } : turn,
  ),
  ofTurns('a call to a `custom` tool in the history', (turn) =>
    textAt(turn, 'type')?.startsWith('custom_tool_call') ? [] : turn,
  ),
  REASONING,
]
