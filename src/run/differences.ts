import { isDeepStrictEqual } from 'node:util'
import { defaultValue } from '../settings/schema.ts'
import { flagOf } from '../settings/setting.ts'
import type { Change } from './sections/gate.ts'

type Values = Record<string, unknown>

export function differences(
  before: Values,
  after: Values,
  nameOf = (key: string) => key,
): Change[] {
  const show = (value: unknown): string =>
    typeof value === 'string' ? value : (JSON.stringify(value ?? undefined) ?? 'none')
  return [...new Set([...Object.keys(before), ...Object.keys(after)])]
    .filter((key) => !isDeepStrictEqual(before[key], after[key]))
    .map((key) => ({ what: nameOf(key), before: show(before[key]), after: show(after[key]) }))
}

/** A setting that one side leaves out has its default there. */
export function settingDifferences(
  before: Values,
  after: Values,
  counts: (key: string) => boolean = () => true,
): Change[] {
  const keys = [...Object.keys(before), ...Object.keys(after)].filter(counts)
  const fill = (values: Values): Values =>
    Object.fromEntries(keys.map((key) => [key, values[key] ?? defaultValue(key)]))
  return differences(fill(before), fill(after), flagOf)
}

export function describeDifferences(changes: readonly Change[]): string {
  return changes
    .map(({ what, before, after }) => `${what} was ${before} and is ${after}`)
    .join('; ')
}
