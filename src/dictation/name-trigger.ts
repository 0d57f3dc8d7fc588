import type { FaultKind } from '../causes.ts'
import type { Api } from '../client/types.ts'
import type { DictationDiagnosis } from './diagnose.ts'
import { LOOKALIKE } from './features/argument.ts'
import type { Smallest } from './smallest.ts'

const API_NAMES = { chat: 'Chat Completions', messages: 'Messages', responses: 'Responses' }
const ANY = { call: 'any call', say: 'any request', recall: 'any request' }

/** One sentence that says what sets the bug off and what it does. Cases with one bug share it. */
export function nameTrigger({ smallest, symptom }: DictationDiagnosis, home: Api): string {
  if (!smallest) return symptom.effect
  const { sample } = smallest
  const titles = [...new Set(sample.features.map(({ title }) => title))].sort()
  const [only] = titles.length === 1 ? titles : []
  const where = whereOf(smallest, home)
  if (
    only &&
    symptom.argument &&
    /\b(argument|parameter|string)\b/.test(only) &&
    symptom.kind !== 'added'
  ) {
    const { fate } = symptom.argument
    if (only === 'a string argument' && symptom.kind === 'retyped')
      return `${LOOKALIKE} ${fate}, ${where}`
    return `${only} ${only.includes(' that holds ') ? fate.replace('short', 'there') : fate}, ${where}`
  }
  const many = sample.features.length > titles.length ? ' (several)' : ''
  return `with ${titles.join(' and ') || ANY[sample.task]}${many}, ${symptom.effect}, ${where}`
}

/** The fault behind a trigger, which is the trigger itself unless many are known to share it. */
export function nameFault(diagnosis: DictationDiagnosis, home: Api): string {
  const { smallest } = diagnosis
  return smallest?.needsPlainType
    ? `a value arrives as a string where the parser misses its type in the schema, ${whereOf(smallest, home)}`
    : nameTrigger(diagnosis, home)
}

/** The kind that other suites give the same fault, when no one feature of a request sets it off. */
export function kindOfFault({ smallest, symptom }: DictationDiagnosis): FaultKind | undefined {
  if (symptom.fault || smallest?.sample.features.length) return symptom.fault
  return symptom.error?.fault ?? (symptom.kind === symptom.cause ? symptom.cause : undefined)
}

function whereOf({ sample, eitherMode }: Smallest, home: Api): string {
  const mode = eitherMode ? 'streamed or not' : `only when ${sample.stream ? '' : 'not '}streamed`
  return sample.api === home ? mode : `${mode}, on ${API_NAMES[sample.api]}`
}
