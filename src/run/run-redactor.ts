import { ERROR_CAUSES, FAIL_CAUSES } from '../causes.ts'
import type { Settings } from '../settings/schema.ts'
import { createRedactor, inEveryString, type Redact } from '../settings/secrets.ts'
import { withStandIns } from '../settings/stand-ins.ts'
import { selectedSuites, traitsOf } from '../settings/suite-registry.ts'
import { ENTRY_TYPES } from './journal.ts'
import { OUTCOMES } from './result.ts'
import { VERDICTS } from './sections/diagnosis.ts'

/** The values that give a journal and a transcript their structure. */
const OWN_WORDS: readonly string[] = [
  ...ENTRY_TYPES,
  ...OUTCOMES,
  ...FAIL_CAUSES,
  ...ERROR_CAUSES,
  ...VERDICTS,
  'usage',
  'higher',
  'lower',
  'system',
  'user',
  'assistant',
  'tool',
  'history',
]

/**
 * Hides secrets in what a run writes. The password `pass`, or a hidden host named `server`, must
 * not take the outcome or the journal line of that name with it.
 */
export function createRunRedactor(settings: Settings, more?: readonly string[]): Redact {
  const own = createRedactor(settings, more)
  // A log's secrets are gone before it is sent, but a reply may bring others.
  const readsLogs = selectedSuites(settings).some((suite) => traitsOf(suite).private)
  const redact: Redact = readsLogs ? (value) => withStandIns(own(value)) : own
  const spared = new Set(OWN_WORDS.filter((word) => own(word) !== word))
  if (spared.size === 0) return redact
  return inEveryString((text) => (spared.has(text) ? text : redact(text)))
}
