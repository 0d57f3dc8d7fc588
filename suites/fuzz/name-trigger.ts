import type { Api } from '../../src/client/types.ts'
import type { Diagnosis } from './diagnose.ts'

const API_NAMES = { chat: 'Chat Completions', messages: 'Messages', responses: 'Responses' }
const ANY = { call: 'any call', say: 'any request', recall: 'any request' }

/** One sentence that says what sets the bug off and what it does. Cases with one bug share it. */
export function nameTrigger({ smallest, symptom }: Diagnosis, home: Api): string {
  if (!smallest) return symptom.effect
  const { sample, eitherMode } = smallest
  const titles = [...new Set(sample.features.map(({ title }) => title))].sort()
  const [only] = titles.length === 1 ? titles : []
  const mode = eitherMode ? 'streamed or not' : `only when ${sample.stream ? '' : 'not '}streamed`
  const where = sample.api === home ? mode : `${mode}, on ${API_NAMES[sample.api]}`
  if (
    only &&
    symptom.argument &&
    /\b(argument|parameter|string)\b/.test(only) &&
    symptom.kind !== 'added'
  ) {
    const { fate } = symptom.argument
    return `${only} ${only.includes(' that holds ') ? fate.replace('short', 'there') : fate}, ${where}`
  }
  const many = sample.features.length > titles.length ? ' (several)' : ''
  return `with ${titles.join(' and ') || ANY[sample.task]}${many}, ${symptom.effect}, ${where}`
}
