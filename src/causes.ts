/** Why a case failed. Where several apply, the earliest in this list wins. */
export const FAIL_CAUSES = [
  'degenerate-output',
  'tool-parser-error',
  'truncated',
  'leaked-tool-call',
  'malformed-arguments',
  'schema-violation',
  'empty-answer',
  'turn-limit',
  'wrong-behaviour',
  'protocol-violation',
  'changed-prompt',
  'changed-probabilities',
] as const

/** Why a case could not be measured. */
export const ERROR_CAUSES = [
  'unreachable',
  'timeout',
  'http-error',
  'broken-stream',
  'context-overflow',
  'prompt-truncated',
  'no-right-reply',
  'harness-error',
] as const

export type FailCause = (typeof FAIL_CAUSES)[number]
export type ErrorCause = (typeof ERROR_CAUSES)[number]

/** Something wrong in what the server sent. */
export interface Defect {
  cause: FailCause
  message: string
}

/** Such a failure is the gap between two measurements, so running the case another way explains nothing. */
export function isMeasuredChange({ cause }: { cause: FailCause | ErrorCause | null }): boolean {
  return cause === 'changed-probabilities' || cause === 'changed-prompt'
}

/** Whether a sound server may pass such a failure on from its model. */
export function isModelCause(cause: FailCause | ErrorCause | null): boolean {
  return cause === 'schema-violation' || cause === 'turn-limit' || cause === 'wrong-behaviour'
}
