import { isDeepStrictEqual } from 'node:util'
import { budgetOf } from '../../../src/client/build-body.ts'
import { WIRE_FORMATS, withBudget } from '../../../src/client/formats.ts'
import type { Api } from '../../../src/client/types.ts'
import { isRecord, listAt, textAt, valueAt } from '../../../src/json.ts'
import { type Body, type Path, walk, without } from '../../../src/shrink/paths.ts'
import { keywords, withoutEmptyTools } from '../../../src/shrink/tools.ts'
import { formatCount, shorten } from '../../../src/text/format.ts'
import { withoutPadding } from './pad.ts'
import type { Wire } from './question.ts'
import { HISTORY, type Quirk, TURN_QUIRKS } from './turn-quirks.ts'

export interface WireQuirk extends Omit<Quirk, 'remove'> {
  remove(wire: Wire): Wire
}

/** What must be left of a request: nothing, or enough for the model to give the reply that is due. */
export interface Remainder {
  budget: number
  neededTools?: readonly string[]
}

/** The quirks that a request has. Those that cost a server the most come first. */
export function quirksOf(wire: Wire, api: Api, { budget, neededTools }: Remainder): WireQuirk[] {
  const { body } = wire
  const own = budgetOf(body, WIRE_FORMATS[api])
  const ofBody: Quirk[] = [
    {
      what: 'a request of its real size',
      detail: `${Math.round(JSON.stringify(body).length / 1000)} kB`,
      remove: withoutPadding,
    },
    {
      what: own ? "the agent's output budget" : 'a request with no output budget',
      detail: own ? formatCount(own) : undefined,
      remove: (each) => withBudget(each, api, budget),
    },
    ...toolQuirks(body, neededTools ?? []),
    ...keywordQuirks(body),
    ...fieldQuirks(body, api),
    ...TURN_QUIRKS,
    ...(neededTools ? [] : [HISTORY, STREAM]),
  ]
  const all: WireQuirk[] = [
    ...ofBody.map((quirk) => ({
      ...quirk,
      remove: (each: Wire) => ({ ...each, body: quirk.remove(each.body, api) }),
    })),
    { what: `the query \`?${wire.query}\``, remove: (each) => without(each, [['query']]) },
    ...Object.keys(wire.headers ?? {}).map((name) => ({
      what: `the header \`${name}\``,
      remove: (each: Wire) => without(each, [['headers', name]]),
    })),
  ]
  return all.filter(({ remove }) => JSON.stringify(remove(wire)) !== JSON.stringify(wire))
}

const STREAM: Quirk = {
  what: 'a streamed request',
  holdsOthers: true,
  remove: (body) => without(body, [['stream'], ['stream_options']]),
}

const isFunction = (tool: unknown): boolean => (textAt(tool, 'type') ?? 'function') === 'function'
const nameOf = (tool: unknown): string =>
  textAt(tool, 'function', 'name') ?? textAt(tool, 'name') ?? textAt(tool, 'type') ?? ''

function toolQuirks(body: Body, needed: readonly string[]): Quirk[] {
  if (isDeepStrictEqual(body.tools, [])) {
    return [{ what: 'an empty list of tools', remove: withoutEmptyTools }]
  }
  return listAt(body, 'tools')
    .filter((tool) => ![tool, ...listAt(tool, 'tools')].some((one) => needed.includes(nameOf(one))))
    .map((tool) => ({
      ...(isFunction(tool)
        ? { what: `the tool \`${nameOf(tool)}\``, holdsOthers: true }
        : { what: 'a tool that is no function', detail: `of type \`${textAt(tool, 'type')}\`` }),
      remove: (each) =>
        withoutEmptyTools({
          ...each,
          tools: listAt(each, 'tools').filter((other) => nameOf(other) !== nameOf(tool)),
        }),
    }))
}

function keywordPaths(body: Body): Path[] {
  const unions = [...walk(body.tools, ['tools'])]
    .map(([path]) => path)
    .filter((path) => /^(any|one|all)Of$/.test(String(path.at(-1))))
  return [...keywords(body).flat(), ...unions].filter(
    (path) => path.at(-1) !== 'description' && isFunction(valueAt(body, ...path.slice(0, 2))),
  )
}

function keywordQuirks(body: Body): Quirk[] {
  const examples = new Map(keywordPaths(body).map((path) => [path.at(-1), valueAt(body, ...path)]))
  return [...examples].map(([keyword, value]) => ({
    what:
      keyword === 'strict'
        ? `a tool with \`strict: ${value}\``
        : `\`${keyword}\` in a tool's schema`,
    remove: (each) =>
      without(
        each,
        keywordPaths(each).filter((path) => path.at(-1) === keyword),
      ),
  }))
}

const PLAIN_FIELDS = ['messages', 'input', 'system', 'instructions', 'tools', 'stream']

function fieldQuirks(body: Body, api: Api): Quirk[] {
  const quirkAt = (path: string[], holdsOthers: boolean): Quirk => ({
    what: `the field \`${path.join('.')}\``,
    detail: shorten(JSON.stringify(valueAt(body, ...path)), 80),
    holdsOthers,
    remove: (each) => without(each, [path]),
  })
  return Object.entries(body)
    .filter(([field]) => ![...PLAIN_FIELDS, ...WIRE_FORMATS[api].budgetFields].includes(field))
    .flatMap(([field, value]) => {
      const keys = isRecord(value) ? Object.keys(value) : []
      const inner = keys.length > 1 ? keys.filter((key) => key !== 'type') : []
      return [
        quirkAt([field], inner.length > 0),
        ...inner.map((key) => quirkAt([field, key], false)),
      ]
    })
}
