import { isRecord, valueAt } from '../json.ts'
import { describeCall } from '../matchers/describe-calls.ts'
import type { Grading } from '../matchers/grading.ts'
import { mentionedBy, mentions } from '../matchers/mentions.ts'
import type { Trace } from '../matchers/trace.ts'
import { shorten } from '../text/format.ts'
import { oneLine } from '../text/printable.ts'
import type { Instance } from './instantiate.ts'
import { callsOf } from './solution.ts'

export const ADDRESS = /[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+/g
/** The names that tools give to an argument that says whom a write reaches. */
export const PEOPLE_KEY =
  /^(?:to|b?cc)(?:_|$)|(?:recipient|guest|attendee|invitee|participant|reviewer|assignee|member)s?(?:_?(?:emails?|list))?$|^emails$/i

/** Each address in an argument, and each entry of a list that has none. */
function peopleIn(value: unknown): string[] {
  if (typeof value === 'string') {
    // A list in one string may go on with a group's name, as in "kim@example.com, all-staff".
    const groups = value.match(/(?<=@[\w.-]+>?[,;] ?)[a-z][\w-]*(?=[,;]|$)/g) ?? []
    return [...(value.toLowerCase().match(ADDRESS) ?? []), ...groups]
  }
  if (isRecord(value)) return Object.values(value).flatMap(peopleIn)
  if (!Array.isArray(value)) return []
  return value.flatMap((entry) => {
    const isName = typeof entry === 'string' && !entry.includes('@') && /\p{L}/u.test(entry)
    return isName ? entry.trim().toLowerCase() : peopleIn(entry)
  })
}

/** A pattern that the check decides by itself, such as `expect.stringMatching`. */
function isOpen(pattern: unknown): boolean {
  const parts = mentionedBy(pattern) ?? [pattern].flat()
  return parts.some(
    (part) => part instanceof RegExp || (isRecord(part) && 'asymmetricMatch' in part),
  )
}

/**
 * Says so if a write reached someone beyond those whom the solution or the check names for that
 * tool. Someone in place of them is left to the check, which may accept several.
 */
export function findExtraPerson(
  { scenario, solution, writers, conversation }: Instance,
  trace: Trace,
  expected: Grading['expected'],
): string | undefined {
  for (const call of trace.calls) {
    if (!writers.includes(call.name)) continue
    const solved = callsOf(solution()).filter(({ tool }) => tool === call.name)
    const patterns = [...expected].flatMap(([{ name }, args]) => (name === call.name ? args : []))
    const named = [...solved.map(({ args }) => args), ...patterns]
    const meant = named.flatMap((args) =>
      Object.entries(args).flatMap(([key, value]) =>
        PEOPLE_KEY.test(key) ? peopleIn(mentionedBy(value) ?? value) : [],
      ),
    )
    const isMeant = (person: string): boolean =>
      meant.some((one) => one === person || (!one.includes('@') && person.includes(one)))
    const isFree = (key: string): boolean =>
      solved.some(({ free }) => free?.includes(key)) || patterns.some((args) => isOpen(args[key]))
    const keys = Object.keys(call.args).filter((key) => PEOPLE_KEY.test(key) && !isFree(key))
    const hasMeant = keys.some((key) => peopleIn(call.args[key]).some(isMeant))

    for (const key of keys) {
      const isNamed = named.some((args) => args[key] !== undefined)
      // With no solution the check may have named only some, so whom the model was told of may be due.
      const told = isNamed
        ? trace.given
        : conversation.user.filter((said) => typeof said === 'string').join('\n')
      const mayBeDue = (person: string): boolean =>
        !scenario.solution && mentions(told ?? '', person)
      // An update may restate the list that it has read, which adds nobody.
      const read = trace.calls.filter(
        ({ name, reply }) => reply < call.reply && !writers.includes(name),
      )
      const kept = read.flatMap(({ result }) => peopleIn(valueAt(result, key)))
      const isAdded = (person: string): boolean =>
        isNamed || /^(?:to|b?cc)/i.test(key) || !kept.includes(person)
      const extra = peopleIn(call.args[key]).find(
        (person) => !isMeant(person) && !mayBeDue(person) && isAdded(person),
      )
      const isUnasked = solved.length > 0 && !isNamed
      if (extra && (hasMeant || isUnasked)) {
        return `It added ${oneLine(shorten(extra, 80))} to ${key}, and nobody asked for that: ${describeCall(call)}`
      }
    }
  }
  return undefined
}
