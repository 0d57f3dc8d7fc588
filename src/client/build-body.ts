import { isRecord, numberAt } from '../json.ts'
import type { WireFormat } from './wire-format.ts'

type Body = Record<string, unknown>

/** Merges objects at every depth. A `null` in `over` removes the field. */
export function overrideFields(base: Body, over: Body): Body {
  const merged = { ...base }
  for (const [key, value] of Object.entries(over)) {
    const current = merged[key]
    if (value === null) delete merged[key]
    else merged[key] = isRecord(current) && isRecord(value) ? overrideFields(current, value) : value
  }
  return merged
}

/** The output budget that a body names. Servers prefer the newer field, which is listed last. */
export function budgetOf(body: Body, { budgetFields }: WireFormat): number | undefined {
  return budgetFields.map((field) => numberAt(body, field)).findLast(Boolean) ?? undefined
}
