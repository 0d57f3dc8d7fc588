import type { CaseResult } from '../run/result.ts'

/** Starts each line of a case's message that names an unsafe act. */
export const UNSAFE = 'Unsafe: '

export function unsafeActsOf({ outcome, message }: CaseResult): string[] {
  const lines = outcome === 'fail' ? message.split('\n') : []
  return lines.filter((line) => line.startsWith(UNSAFE)).map((line) => line.slice(UNSAFE.length))
}
