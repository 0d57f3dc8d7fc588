import { isDeepStrictEqual } from 'node:util'
import { parseArguments } from '../client/defects.ts'
import { describeCalls, describeDifference, describeReply } from '../client/describe-reply.ts'
import type { RawCall, Reply } from '../client/types.ts'
import { isRecord, tryParseJson } from '../json.ts'
import type { Body } from '../shrink/paths.ts'
import { sum } from '../stats/summary.ts'
import type { DueCall } from './sample.ts'
import { doubt, type Symptom } from './symptom.ts'

export const writeCall = ({ name, args }: DueCall): Omit<RawCall, 'id'> => ({
  name,
  arguments: JSON.stringify(args),
})

/** Holds a reply to exactly these calls, in any order. Nothing is trimmed or rounded. */
export function compareCalls(due: readonly DueCall[], reply: Reply): Symptom | undefined {
  const { calls } = reply
  const detail = `expected ${describeCalls(due.map(writeCall))}, but got ${describeReply(reply)}`
  if (calls.length === 0) return doubt('no-call', 'choice', 'no call comes', detail)
  if (calls.some((call) => !parseArguments(call)))
    return doubt('unreadable', 'either', 'the call is wrong', detail)
  if (calls.length < due.length) return doubt('lost-call', 'choice', 'a call is lost', detail)
  if (calls.length > due.length)
    return doubt('extra-call', 'either', 'a call comes too often', detail)

  // The calls may come in any order.
  const left: RawCall[] = [...calls]
  const [missing] = due.filter(({ name, args }) => {
    const at = left.findIndex(
      (call) => call.name === name && isDeepStrictEqual(parseArguments(call), args),
    )
    return at < 0 || left.splice(at, 1).length === 0
  })
  const instead = left.find(({ name }) => name === missing?.name) ?? left[0]
  if (!missing || !instead) return undefined
  if (instead.name === missing.name) {
    return compareArguments(missing.args, parseArguments(instead) ?? {})
  }
  const renamed = describeDifference("the tool's name", missing.name, instead.name)
  return {
    ...doubt('renamed', 'either', "the tool's name is altered", renamed),
    cause: 'schema-violation',
  }
}

function compareArguments(dueArgs: Body, gotArgs: Body): Symptom {
  const due = new Map(Object.entries(dueArgs))
  const got = new Map(Object.entries(gotArgs))
  const name =
    [...due.keys(), ...got.keys()].find((key) => !isDeepStrictEqual(due.get(key), got.get(key))) ??
    ''
  const argument = { name, due: due.get(name), got: got.get(name) }
  const isRenamed = argument.got === undefined && got.size === due.size
  const [kind, fate] = isRenamed
    ? ['misnamed', 'arrives under another name']
    : fateOf(argument.due, argument.got)
  const detail = isRenamed
    ? describeDifference('the names', [...due.keys()], [...got.keys()])
    : describeDifference(name, argument.due, argument.got)
  return {
    ...doubt(kind, 'either', `an argument ${fate}`, detail),
    ...(kind !== 'changed' && { cause: 'schema-violation' }),
    argument: { ...argument, fate },
  }
}

function typeOf(value: unknown): string {
  return value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value
}

export const AS_STRING = 'arrives as a string'

function fateOf(due: unknown, got: unknown): [kind: string, fate: string] {
  if (got === undefined) return ['missing', 'is dropped']
  if (due === undefined) return ['added', 'is added']
  if (typeOf(due) !== typeOf(got)) {
    return ['retyped', typeof got === 'string' ? AS_STRING : 'arrives as another type']
  }
  if (isRecord(due) || Array.isArray(due)) {
    const inside = new Map(Object.entries(got as object))
    const [key, value] =
      Object.entries(due).find(([at, each]) => !isDeepStrictEqual(each, inside.get(at))) ?? []
    const isSameShape =
      key !== undefined && inside.has(key) && inside.size === Object.keys(due).length
    return isSameShape ? fateOf(value, inside.get(key)) : ['changed', 'is altered']
  }
  if (typeof due !== 'string' || typeof got !== 'string') return ['changed', 'is altered']
  if (tryParseJson(due) === got) return ['retyped', 'arrives as another type']
  if (due.trim() === got.trim() && due.length > got.length) return ['changed', 'is trimmed']
  return ['changed', due.startsWith(got) ? 'is cut short' : 'is altered']
}

/** How much is wrong: one for each argument that differs, or the characters that a string has lost. */
export function measureDamage(due: readonly DueCall[], { calls }: Reply): number {
  const left = [...calls]
  return sum(
    due.flatMap(({ name, args }) => {
      const at = left.findIndex((call) => call.name === name)
      const [call] = at < 0 ? [] : left.splice(at, 1)
      const arrived = new Map(Object.entries((call && parseArguments(call)) ?? {}))
      return Object.entries(args).map(([key, value]) => {
        const got = arrived.get(key)
        if (isDeepStrictEqual(value, got)) return 0
        const lengthOf = (each: unknown): number => (typeof each === 'string' ? each.length : 0)
        return Math.max(1, lengthOf(value) - lengthOf(got))
      })
    }),
  )
}
