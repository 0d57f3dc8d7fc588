import { shorten } from '../text/format.ts'
import { oneLine } from '../text/printable.ts'
import type { ToolCall, Turn } from './trace.ts'

const MAX_CALLS_SHOWN = 12

export function describeCall({ name, rawArguments }: ToolCall): string {
  return oneLine(`${shorten(name, 80)} ${shorten(rawArguments, 240)}`)
}

export function describeCalls({ calls }: Turn): string {
  if (calls.length === 0) return 'No call was made.'
  const shown = calls.slice(0, MAX_CALLS_SHOWN)
  const lines = shown.map((call, index) => `  ${index + 1}. ${describeCall(call)}`)
  if (calls.length > shown.length) lines.push(`  and ${calls.length - shown.length} more`)
  return ['Calls made:', ...lines].join('\n')
}
