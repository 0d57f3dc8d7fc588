/** Why a case failed, in plain words. Where several apply, the earliest in this list wins. */
const FAILURES = {
  'server-crash': 'A request kills the server',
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
  /** Set where the cause alone would not tell this fault from others. */
  fault?: FaultKind
}

/** Such a failure is the gap between two measurements, so running the case another way explains nothing. */
export function isMeasuredChange({ cause }: { cause: FailCause | ErrorCause | null }): boolean {
  return cause === 'changed-probabilities' || cause === 'changed-prompt' || cause === 'slower'
}

/** Whether a sound server may pass such a failure on from its model. */
export function isModelCause(cause: FailCause | ErrorCause | null): boolean {
  return cause === 'schema-violation' || cause === 'turn-limit' || cause === 'wrong-behaviour'
}

/** Faults that their cause alone would not tell apart, each with its headline. */
const HEADLINES = {
  'broken-character': 'Characters arrive broken, as U+FFFD',
  'ignored-budget': 'Replies run past their output budget',
  'ignored-stop': 'Answers run past their stop string',
  'ignored-choice-none': 'Calls come under tool_choice "none"',
  'ignored-choice-required': 'No call comes under tool_choice "required"',
  'ignored-choice-named': 'The tool that tool_choice names is not the one called',
  'ignored-single-call': 'Several calls come although parallel calls are turned off',
  'ignored-format': 'Answers do not keep to their response format',
  'missing-usage': 'Replies carry no token counts',
  'wrong-usage': "The server's token counts do not add up",
  'dropped-reasoning': 'Earlier reasoning never reaches the prompt',
  'cross-talk': "Replies hold text from other requests' prompts",
  'unreadable-reply': 'An agent cannot read the replies',
  'stray-marks': "The model's special tokens are shown to the user",
  'missed-limit': 'A limit that you set was missed',
  'smaller-window': "The server's context window has shrunk",
  outage: 'The server stopped answering',
  slowdown: 'The server has become slower',
}

/**
 * What is wrong with a server, as the code that found it names it. Results with the same kind are
 * one finding, in whatever suite and words they showed it. A cause is a kind too.
 */
export type FaultKind =
  keyof typeof HEADLINES | FailCause | ErrorCause | `deviation ${string}` | `HTTP ${number}`

/** It takes any text, since a record may be from a release that knows more kinds. */
export function headlineOfFault(kind: string): string {
  const known: Record<string, string> = { ...MEANING_OF_CAUSE, ...HEADLINES }
  if (Object.hasOwn(known, kind)) return known[kind] as string
  if (kind.startsWith('HTTP ')) return `The server answered requests with ${kind}`
  return `${MEANING_OF_CAUSE['protocol-violation']}: ${kind.replace('deviation ', '')}`
}

const WRONG_ANSWERS: FaultKind[] = ['wrong-behaviour', 'schema-violation', 'turn-limit']

const NO_ANSWERS: FaultKind[] = [
  'http-error',
  'unreachable',
  'timeout',
  'broken-stream',
  'HTTP 500',
  'HTTP 502',
  'HTTP 503',
  'HTTP 504',
]

/** What else a fault brings about, in cases that have no way to tell why. */
export const SYMPTOMS_OF_FAULT: Partial<Record<string, FaultKind[]>> = {
  'server-crash': ['outage', ...NO_ANSWERS],
  outage: NO_ANSWERS,
  'smaller-window': ['context-overflow', 'prompt-truncated'],
  'prompt-truncated': [...WRONG_ANSWERS, 'changed-prompt', 'changed-probabilities'],
  'degenerate-output': ['changed-probabilities', 'no-right-reply'],
  'empty-answer': ['no-right-reply'],
  'changed-prompt': [...WRONG_ANSWERS, 'changed-probabilities'],
  'broken-character': WRONG_ANSWERS,
  'cross-talk': WRONG_ANSWERS,
} satisfies Partial<Record<FaultKind, FaultKind[]>>
