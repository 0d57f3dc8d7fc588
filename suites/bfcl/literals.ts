import { isRecord } from '../../src/json.ts'

// BFCL's rules are Python's, which tell 10.0 from 10. `JSON.parse` does not.

/** A number that was written with a point or an exponent. */
export class Float {
  readonly value: number

  constructor(value: number) {
    this.value = value
  }
}

export type LiteralKind = 'string' | 'integer' | 'float' | 'boolean' | 'list' | 'dict' | 'null'

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g
const FLOAT_KEY = '\0float'

/** Parses JSON that is known to be valid, and keeps its floats apart from its integers. */
export function parseLiterals(json: string): unknown {
  const marked = json.replace(STRING_OR_NUMBER, (token) =>
    /^-?\d+[.eE]/.test(token) ? `{${JSON.stringify(FLOAT_KEY)}:${token}}` : token,
  )
  return JSON.parse(marked, (_key, value: unknown) =>
    isRecord(value) && typeof value[FLOAT_KEY] === 'number' ? new Float(value[FLOAT_KEY]) : value,
  )
}

export function writeLiterals(value: unknown): string {
  if (value instanceof Float) return String(value.value).replace(/^-?\d+$/, '$&.0')
  if (Array.isArray(value)) return `[${value.map(writeLiterals).join(',')}]`
  if (!isRecord(value)) return JSON.stringify(value)
  const entries = Object.entries(value).map(
    ([key, inner]) => `${JSON.stringify(key)}:${writeLiterals(inner)}`,
  )
  return `{${entries.join(',')}}`
}

export function kindOf(value: unknown): LiteralKind {
  if (value instanceof Float) return 'float'
  if (Array.isArray(value)) return 'list'
  if (isRecord(value)) return 'dict'
  if (typeof value === 'number') return 'integer'
  if (typeof value === 'boolean') return 'boolean'
  return typeof value === 'string' ? 'string' : 'null'
}

export function isDict(value: unknown): value is Record<string, unknown> {
  return kindOf(value) === 'dict'
}

/** Python's `==`, by which 1, 1.0 and true are equal. */
export function areEqual(a: unknown, b: unknown): boolean {
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, at) => areEqual(item, b[at]))
  }
  if (!isDict(a) || !isDict(b)) return numeric(a) === numeric(b)
  const keys = Object.keys(a)
  return (
    keys.length === Object.keys(b).length &&
    keys.every((key) => Object.hasOwn(b, key) && areEqual(a[key], b[key]))
  )
}

function numeric(value: unknown): unknown {
  if (value instanceof Float) return value.value
  return typeof value === 'boolean' ? Number(value) : value
}
