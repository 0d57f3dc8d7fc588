import type { Node } from 'jsonc-parser'
import { isRecord, tryParseJson } from './json.ts'
import { loadNow } from './own-package.ts'

// JavaScript reads 1.0 as 1, rounds long integers, and moves keys that are digits to the front. A
// chat template renders each of those differently, so a user's request has to keep its spelling.

const SPELLING = Symbol('spelling')
const MAY_DIFFER = /\.\d*0\b|\d{16}|\d[eE][-+]?\d|\.0{6}|-0\b|"\d+"\s*:/

/** Rides on an object or an array. A spread copies it, and `JSON.stringify` does not see it. */
interface WrittenForm {
  keys?: string[]
  numbers: Map<string, string>
}

const spellingOf = (value: object): WrittenForm | undefined => Reflect.get(value, SPELLING)

/** As `tryParseJson`, but `stringifyAsWritten` gives the numbers and the order of keys back. */
export function parseAsWritten(text: string): unknown {
  const value = tryParseJson(text)
  if (value === undefined || !MAY_DIFFER.test(text) || JSON.stringify(value) === text) return value
  const tree = loadNow<typeof import('jsonc-parser')>('jsonc-parser').parseTree(text)
  if (tree) noteSpelling(value, tree, text)
  return value
}

/** Databases and tracing tools hold JSON as text, and sometimes that text as JSON again. */
export function parseIfText(value: unknown): unknown {
  const parsed = typeof value === 'string' && /^\s*[[{"]/.test(value) && parseAsWritten(value)
  return parsed ? parseIfText(parsed) : value
}

function noteSpelling(value: unknown, { type, children = [] }: Node, text: string): void {
  if (typeof value !== 'object' || value === null) return
  const members = new Map<string, Node | undefined>(
    children.map((child, at) =>
      type === 'array' ? [`${at}`, child] : [child.children?.[0]?.value, child.children?.[1]],
    ),
  )
  const numbers = new Map<string, string>()
  for (const [key, node] of members) {
    if (!node) continue
    const member: unknown = Reflect.get(value, key)
    const written = node.type === 'number' && text.slice(node.offset, node.offset + node.length)
    if (written && written !== `${member}`) numbers.set(key, written)
    noteSpelling(member, node, text)
  }
  const keys = [...members.keys()]
  const isMoved = Object.keys(value).some((key, at) => key !== keys[at])
  if (numbers.size > 0 || isMoved) {
    Reflect.set(value, SPELLING, { keys: isMoved ? keys : undefined, numbers })
  }
}

export function stringifyAsWritten(value: unknown): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value) ?? 'null'
  const { keys = [], numbers } = spellingOf(value) ?? {}
  const write = (key: string, member: unknown): string => {
    const written = numbers?.get(key)
    return written && Number(written) === member ? written : stringifyAsWritten(member)
  }
  if (Array.isArray(value)) return `[${value.map((item, at) => write(`${at}`, item)).join()}]`
  const members = new Map(Object.entries(value))
  const present = [...new Set([...keys, ...members.keys()])].filter(
    (key) => members.get(key) !== undefined,
  )
  return `{${present.map((key) => `${JSON.stringify(key)}:${write(key, members.get(key))}`).join()}}`
}

function spelledLike<T extends object>(original: object, copy: T): T {
  const spelling = spellingOf(original)
  return spelling ? Object.assign(copy, { [SPELLING]: spelling }) : copy
}

/** A copy with only some of the fields, spelled as before. */
export function keepFields(
  value: Record<string, unknown>,
  isKept: (key: string, member: unknown) => boolean,
): Record<string, unknown> {
  const kept = Object.entries(value).filter(([key, member]) => isKept(key, member))
  return spelledLike(value, Object.fromEntries(kept))
}

/** A copy with every string changed, spelled as before. */
export function mapStrings<T>(value: T, change: (text: string) => string): T {
  if (typeof value === 'string') return change(value) as T
  const map = (member: unknown): unknown => mapStrings(member, change)
  if (Array.isArray(value)) return spelledLike(value, value.map(map)) as T
  if (!isRecord(value)) return value
  const members = Object.entries(value).map(([key, member]) => [key, map(member)])
  return spelledLike(value, Object.fromEntries(members))
}
