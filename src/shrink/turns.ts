import { groupBy } from '../group-by.ts'
import { listAt, textAt, valueAt } from '../json.ts'
import type { Body, Path, PathGroup } from './paths.ts'

type TurnKind = 'system' | 'user' | 'assistant' | 'result'

interface BodyTurn {
  path: Path
  item: unknown
  kind: TurnKind
}

/** The three APIs' keys do not clash, so one reading serves them all. */
function turnsOf(body: Body): BodyTurn[] {
  const key = 'input' in body ? 'input' : 'messages'
  return listAt(body, key).map((item, index) => ({ path: [key, index], item, kind: kindOf(item) }))
}

function kindOf(item: unknown): TurnKind {
  const role = textAt(item, 'role')
  if (role === 'system' || role === 'developer') return 'system'
  if (role === 'tool' || textAt(item, 'type')?.endsWith('_output')) return 'result'
  if (role !== 'user') return 'assistant'
  return listAt(item, 'content').some((block) => textAt(block, 'tool_use_id')) ? 'result' : 'user'
}

function split(
  turns: BodyTurn[],
  starts: (kind: TurnKind, before?: TurnKind) => boolean,
): BodyTurn[][] {
  const groups: BodyTurn[][] = []
  for (const [index, turn] of turns.entries()) {
    if (index === 0 || starts(turn.kind, turns[index - 1]?.kind)) groups.push([])
    groups.at(-1)?.push(turn)
  }
  return groups
}

const partOf = (turns: BodyTurn[]): PathGroup => turns.map(({ path }) => path)
const spoken = (body: Body): BodyTurn[] => turnsOf(body).filter(({ kind }) => kind !== 'system')

/** Each user message with all that answers it, and each system message. */
export function rounds(body: Body): PathGroup[] {
  const system = turnsOf(body).filter(({ kind }) => kind === 'system')
  return [...system.map((turn) => [turn]), ...split(spoken(body), (kind) => kind === 'user')].map(
    partOf,
  )
}

/** Each reply with what follows it, results or the next question, so that roles still alternate. */
export function steps(body: Body): PathGroup[] {
  return split(spoken(body), (kind, before) => kind === 'assistant' && before !== kind)
    .filter(([first]) => first?.kind === 'assistant')
    .map(partOf)
}

/** Each call with its result. */
export function calls(body: Body): PathGroup[] {
  const places = turnsOf(body).flatMap(({ path, item }) => {
    const inside = (key: string, idOf: (entry: unknown) => string | null) =>
      listAt(item, key).map((entry, index) => ({ id: idOf(entry), path: [...path, key, index] }))
    return [
      { id: textAt(item, 'tool_call_id') ?? textAt(item, 'call_id'), path },
      ...inside('tool_calls', (call) => textAt(call, 'id')),
      ...inside('content', (block) =>
        textAt(block, textAt(block, 'type') === 'tool_use' ? 'id' : 'tool_use_id'),
      ),
    ]
  })
  const linked = groupBy(
    places.filter(({ id }) => id),
    ({ id }) => String(id),
  )
  return [...linked.values()].map((both) => both.map(({ path }) => path))
}

const EXTRA_FIELDS = ['reasoning', 'reasoning_content', 'reasoning_details', 'thinking_blocks']

/** Reasoning, and blocks of content that are neither a call nor a result. */
export function extras(body: Body): PathGroup[] {
  return turnsOf(body).flatMap(({ path, item }): PathGroup[] => {
    if (textAt(item, 'type') === 'reasoning') return [[path]]
    const fields = EXTRA_FIELDS.filter((key) => valueAt(item, key) !== undefined)
    const blocks = listAt(item, 'content').flatMap((block, index) =>
      textAt(block, 'type')?.startsWith('tool_') ? [] : [[[...path, 'content', index]]],
    )
    return [...fields.map((key) => [[...path, key]]), ...blocks]
  })
}

/** Counts what a server may refuse in a conversation's shape. */
export function flawsOfTurns(body: Body): number {
  if (typeof body.input === 'string') return 0
  const turns = spoken(body)
  const isEmptied = ({ item }: BodyTurn): boolean =>
    ['content', 'tool_calls'].some((key) => {
      const list = valueAt(item, key)
      return Array.isArray(list) && list.length === 0
    })
  return (
    Number(turns.length === 0) * 2 +
    Number(turns[0]?.kind !== 'user') +
    Number(turns.at(-1)?.kind === 'assistant') +
    turns.filter(isEmptied).length
  )
}
