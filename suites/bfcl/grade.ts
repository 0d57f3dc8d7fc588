import type { Defect } from '../../src/causes.ts'
import { findDefect, type JudgedExchange } from '../../src/client/defects.ts'
import type { RawCall } from '../../src/client/types.ts'
import type { Verdict } from '../../src/run/case.ts'
import { plural, shorten } from '../../src/text/format.ts'
import { kindOf, parseLiterals, writeLiterals } from './literals.ts'
import { findFault } from './match-value.ts'
import type { BfclRow, ExpectedCall, Parameter } from './row.ts'

/** A broken reply fails first, with its own cause. BFCL's rules judge the rest. */
export function gradeReply(row: BfclRow, evidence: JudgedExchange): Verdict {
  const defect = findDefect(evidence) ?? findMismatch(row, evidence.reply.calls)
  return defect ? { outcome: 'fail', ...defect } : { outcome: 'pass' }
}

/** Each call's arguments must be one JSON object. */
function findMismatch({ expected }: BfclRow, calls: readonly RawCall[]): Defect | undefined {
  const made = `it made ${calls.length === 0 ? 'no call' : `${plural(calls.length, 'call')} (${namesOf(calls)})`}`
  if (expected === 'no call') {
    return calls.length > 0 ? wrong(`no function suits the question, yet ${made}`) : undefined
  }
  if (expected === 'any call') {
    return calls.length === 0 ? wrong(`a function suits the question, yet ${made}`) : undefined
  }
  if (calls.length !== expected.length) {
    const names = namesOf(expected.map((call) => call.function))
    return wrong(`expected ${plural(expected.length, 'call')} (${names}), but ${made}`)
  }
  // BFCL takes the first fit and never goes back on it.
  const left = [...calls]
  for (const wanted of expected) {
    const { name } = wanted.function
    const candidates = left.filter((call) => call.name === name)
    const defects = candidates.map((call) => checkArguments(call, wanted))
    const fit = candidates[defects.indexOf(undefined)]
    if (!fit) return defects[0] ?? wrong(`expected a call of ${name}, but ${made}`)
    left.splice(left.indexOf(fit), 1)
  }
  return undefined
}

/** Names an argument that the row both demands and forbids, as a few published rows do. */
export function findImpossibleArgument({ expected }: BfclRow): string | undefined {
  if (typeof expected === 'string') return undefined
  return expected.flatMap(({ function: { parameters }, accepted }) => {
    const needed = Object.keys(accepted).filter((key) => !accepted[key]?.includes(''))
    return [...(parameters.required ?? []), ...needed].filter(
      (key) => !Object.hasOwn(parameters.properties, key) || !accepted[key]?.length,
    )
  })[0]
}

function checkArguments(
  call: RawCall,
  { function: doc, accepted }: ExpectedCall,
): Defect | undefined {
  const args = parseLiterals(call.arguments.trim() || '{}') as Record<string, unknown>
  const { properties, required = [] } = doc.parameters
  const isAbsent = (key: string): boolean => !Object.hasOwn(args, key)
  const missing = required.find(isAbsent)
  if (missing) return offSchema(`${doc.name} lacks the required argument ${missing}`)

  for (const [key, value] of Object.entries(args)) {
    const parameter = Object.hasOwn(properties, key) ? properties[key] : undefined
    const values = Object.hasOwn(accepted, key) ? accepted[key] : undefined
    if (!parameter) return offSchema(`${doc.name} has no parameter ${key}`)
    const given = `${doc.name} got ${key} = ${show(value)}`
    if (!values) return wrong(`${given}, which the accepted answer leaves out`)
    const fault = findFault(value, parameter, values)
    if (fault === 'value') return wrong(`${given}. ${describeAccepted(values)}`)
    if (fault) return offSchema(`${given}, ${describeWrongType(value, parameter)}`)
  }
  const [key, values] =
    Object.entries(accepted).find(([key, values]) => isAbsent(key) && !values.includes('')) ?? []
  return values && wrong(`${doc.name} lacks the argument ${key}. ${describeAccepted(values)}`)
}

function describeWrongType(value: unknown, { type, items }: Parameter): string {
  if (!Array.isArray(value) || !items) return `of the type ${kindOf(value)} and not ${type}`
  const hint = items.type === 'float' ? '. BFCL wants a point in each number there, as in 3.0' : ''
  return `which is not a list of ${items.type}${hint}`
}

function describeAccepted(values: readonly unknown[]): string {
  const shown = values.map((value) => (value === '' ? 'left out' : show(value)))
  return `Accepted: ${shorten(shown.join(', or ') || 'nothing', 400)}`
}

const show = (value: unknown): string => shorten(writeLiterals(value), 200)
const wrong = (message: string): Defect => ({ cause: 'wrong-behaviour', message })
const offSchema = (message: string): Defect => ({ cause: 'schema-violation', message })
const namesOf = (calls: readonly { name: string }[]): string =>
  [...new Set(calls.map(({ name }) => name))].join(', ')
