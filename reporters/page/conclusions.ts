import type { ErrorCause, FailCause } from '../../src/causes.ts'
import type { Diagnosis } from '../../src/run/sections/diagnosis.ts'

const TRY_UNSTREAMED = '--no-stream. If that passes, the fault is in how the server streams calls.'

/** What to try for a cause, where the case's own message does not say. */
export const ADVICE: Partial<Record<FailCause | ErrorCause, string>> = {
  'degenerate-output':
    'a restart of the server. If that does not cure it, turn off speculation and KV-cache quantisation in turn.',
  'tool-parser-error': 'a tool parser and chat template that suit this model.',
  'malformed-arguments': TRY_UNSTREAMED,
  'schema-violation': TRY_UNSTREAMED,
  'empty-answer': "the server's log, then its reasoning and tool parsers.",
  'no-right-reply': 'Check that it works at all, with --short.',
}

/** The verdicts of isolation that find the fault in the server's state, whatever a reply looked like. */
export const STATE_HEADLINES: Partial<Record<Diagnosis['verdict'], string>> = {
  cache: 'The prefix cache is at fault',
  periodic: 'The server fails at regular intervals',
  polluted: 'An earlier request spoils later ones',
  concurrency: 'Requests fail when they overlap',
  'client-state': 'The fault is in the client or its connection',
  stuck: 'The server broke, and stayed broken',
}
