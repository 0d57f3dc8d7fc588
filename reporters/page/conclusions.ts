import type { ErrorCause, FailCause } from '../../src/causes.ts'
import type { Diagnosis } from '../../src/run/sections/diagnosis.ts'

/** A cause in plain words, and what to try where the case's own message does not say. */
export const CAUSES: Record<FailCause | ErrorCause, [conclusion: string, advice?: string]> = {
  'degenerate-output': [
    'The output degenerated',
    'a restart of the server. If that does not cure it, turn off speculation and KV-cache quantisation in turn.',
  ],
  'tool-parser-error': [
    "The server's tool parser failed",
    'a tool parser and chat template that suit this model.',
  ],
  truncated: ['Replies were cut off'],
  'leaked-tool-call': ['Tool calls came back as text'],
  'malformed-arguments': [
    'Calls had broken arguments',
    '--no-stream. If that passes, the fault is in how the server streams calls.',
  ],
  'schema-violation': [
    "Calls broke their tool's schema",
    '--no-stream. If that passes, the fault is in how the server streams calls.',
  ],
  'empty-answer': ['Replies were empty', "the server's log, then its reasoning and tool parsers."],
  'turn-limit': ['Conversations did not end'],
  'wrong-behaviour': ['Calls or answers were wrong'],
  'protocol-violation': ["The server broke the API's contract"],
  'changed-probabilities': ['Token probabilities changed'],
  'changed-prompt': ['The prompt that the server builds changed'],
  unreachable: ['The server could not be reached'],
  timeout: ['Requests timed out'],
  'http-error': ['The server refused requests'],
  'broken-stream': ['Streams broke off'],
  'context-overflow': ['Prompts did not fit the window'],
  'prompt-truncated': ['The server cut prompts short'],
  'no-right-reply': [
    'The server answers no one-line prompt rightly',
    'Check that it works at all, with --short.',
  ],
  'harness-error': ["The test's own code failed"],
}

/** The verdicts of isolation that find the fault in the server's state, whatever a reply looked like. */
export const STATE_FAULTS: Partial<Record<Diagnosis['verdict'], string>> = {
  cache: 'The prefix cache is at fault',
  periodic: 'The server fails at regular intervals',
  polluted: 'An earlier request spoils later ones',
  concurrency: 'Requests fail when they overlap',
  'client-state': 'The fault is in the client or its connection',
  stuck: 'The server broke, and stayed broken',
}
