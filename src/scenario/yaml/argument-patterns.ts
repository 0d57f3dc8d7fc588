import { isRecord } from '../../json.ts'
import { type Mentionable, mentions } from '../../matchers/mentions.ts'
import { limitPattern } from '../../time-limit.ts'

// A pattern is a value in which objects may leave keys out, and { $contains } or { $matches } stands for text.

const isLoose = (pattern: unknown): pattern is Record<string, unknown> =>
  isRecord(pattern) && ('$contains' in pattern || '$matches' in pattern)

const partsOf = (pattern: Record<string, unknown>): Mentionable[] =>
  [pattern.$contains ?? []].flat() as Mentionable[]

export function fits(value: unknown, pattern: unknown): boolean {
  if (isLoose(pattern)) {
    if (value === undefined) return false
    const text = typeof value === 'string' ? value : JSON.stringify(value)
    const holds = (part: Mentionable): boolean =>
      (typeof part === 'string' && text.includes(part)) || mentions(text, part)
    const matches = (source: unknown): boolean => limitPattern(new RegExp(String(source)))(text)
    return partsOf(pattern).every(holds) && (!pattern.$matches || matches(pattern.$matches))
  }
  if (Array.isArray(pattern)) {
    const isAsLong = Array.isArray(value) && value.length === pattern.length
    return isAsLong && pattern.every((item, at) => fits(value[at], item))
  }
  if (!isRecord(pattern)) return value === pattern
  return isRecord(value) && Object.keys(pattern).every((key) => fits(value[key], pattern[key]))
}

export function hasLooseParts(pattern: unknown): boolean {
  return (
    isLoose(pattern) ||
    (typeof pattern === 'object' && Object.values(pattern ?? {}).some(hasLooseParts))
  )
}

/** A value that fits a pattern, for the simulator. It throws for a `$matches` that is no expression. */
export function fitting(pattern: unknown): unknown {
  if (isLoose(pattern)) {
    const { source } = new RegExp(String(pattern.$matches ?? '^'))
    const literal = source.replace(/^\^|\$$|\\(?=\W)/g, '')
    return (
      pattern.$example ?? [literal, ...partsOf(pattern)].filter((part) => part !== '').join(' ')
    )
  }
  if (Array.isArray(pattern)) return pattern.map(fitting)
  if (!isRecord(pattern)) return pattern
  return Object.fromEntries(Object.entries(pattern).map(([key, part]) => [key, fitting(part)]))
}
