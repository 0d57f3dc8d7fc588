/** Why a case failed, in plain words. Where several apply, the earliest in this list wins. */
const FAILURES = {
  'degenerate-output': 'The output degenerated',
  'tool-parser-error': "The server's tool parser failed",
  truncated: 'Replies were cut off',
  'leaked-tool-call': 'Tool calls came back as text',
  'malformed-arguments': 'Calls had broken arguments',
  'schema-violation': "Calls broke their tool's schema",
  'empty-answer': 'Replies were empty',
  'turn-limit': 'Conversations did not end',
  'wrong-behaviour': 'Calls or answers were wrong',
  'protocol-violation': "The server broke the API's contract",
  'changed-prompt': 'The prompt that the server builds changed',
  'changed-probabilities': 'Token probabilities changed',
  slower: 'The server got slower',
}

/** Why a case could not be measured. */
const ERRORS = {
  unreachable: 'The server could not be reached',
  timeout: 'Requests timed out',
  'http-error': 'The server refused requests',
  'broken-stream': 'Streams broke off',
  'context-overflow': 'Prompts did not fit the window',
  'prompt-truncated': 'The server cut prompts short',
  'no-right-reply': 'The server answers no one-line prompt rightly',
  'harness-error': "The test's own code failed",
}

export type FailCause = keyof typeof FAILURES
export type ErrorCause = keyof typeof ERRORS

export const FAIL_CAUSES = Object.keys(FAILURES) as FailCause[]
export const ERROR_CAUSES = Object.keys(ERRORS) as ErrorCause[]
export const MEANING_OF_CAUSE = { ...FAILURES, ...ERRORS }

/** Something wrong in what the server sent. */
export interface Defect {
  cause: FailCause
  message: string
}

/** Such a failure is the gap between two measurements, so running the case another way explains nothing. */
export function isMeasuredChange({ cause }: { cause: FailCause | ErrorCause | null }): boolean {
  return cause === 'changed-probabilities' || cause === 'changed-prompt' || cause === 'slower'
}

/** Whether a sound server may pass such a failure on from its model. */
export function isModelCause(cause: FailCause | ErrorCause | null): boolean {
  return cause === 'schema-violation' || cause === 'turn-limit' || cause === 'wrong-behaviour'
}
