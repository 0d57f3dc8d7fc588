import { quote, shorten } from '../text/format.ts'
import type { RawCall } from './types.ts'

export type Call = Omit<RawCall, 'id'>

export function describeReply({ calls, content }: { calls: Call[]; content: string }): string {
  return calls.length > 0 ? describeCalls(calls) : `the text ${quote(content)}`
}

export function describeCalls(calls: readonly Call[]): string {
  const shown = calls.map((call) => `${call.name}(${call.arguments})`).join(', ')
  return shorten(calls.length > 2 ? `${calls.length} calls: ${shown}` : shown, 240)
}

/** Shows two values from just before the place where they differ. */
export function describeDifference(name: string, due: unknown, got: unknown): string {
  const [one = 'absent', other = 'absent'] = [due, got].map((value) => JSON.stringify(value))
  let at = 0
  while (at < one.length && one[at] === other[at]) at++
  const from = at > 60 ? at - 20 : 0
  const near = (text: string): string =>
    `${from > 0 ? '…' : ''}${text.slice(from, from + 100)}${text.length > from + 100 ? '…' : ''}`
  return `${name} should be ${near(one)}, but is ${near(other)}`.toWellFormed()
}
