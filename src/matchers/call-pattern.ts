import { shorten } from '../text/format.ts'
import type { MatcherContext } from './matcher.ts'
import { mentionedBy, showValues, textOfArgument } from './mentions.ts'
import { findMisstatement } from './misstatement.ts'
import type { ToolCall, Turn } from './trace.ts'

export type Args = Record<string, unknown>

function show({ utils }: MatcherContext, value: unknown): string {
  const values = mentionedBy(value)
  return values ? showValues(values) : shorten(utils.stringify(value, 10, { min: true }), 240)
}

export function showPattern(context: MatcherContext, name: string, args: Args): string {
  const shown = Object.entries(args).map(([key, value]) => `${key} ${show(context, value)}`)
  return shown.length > 0 ? `${name} with ${shown.join(', ')}` : name
}

/** How a call differs from a pattern. Arguments that the pattern leaves out may be anything. */
export function argumentFaults(
  context: MatcherContext,
  { given }: Turn,
  call: ToolCall,
  args: Args,
): string[] {
  return Object.entries(args).flatMap(([key, pattern]) => {
    const actual = call.args[key]
    if (!context.equals(actual, pattern)) {
      const found = actual === undefined ? 'missing' : show(context, actual)
      return `${key} is ${found} and should ${mentionedBy(pattern) ? 'hold' : 'be'} ${show(context, pattern)}`
    }
    // A forbidden value is forbidden however it is put. A wanted one has to be meant.
    const others = context.isNot ? [] : (mentionedBy(pattern) ?? [])
    return others.flatMap((value) => {
      const fault = findMisstatement(textOfArgument(actual) ?? '', value, { given, others })
      return fault ? `${key} ${fault}` : []
    })
  })
}
