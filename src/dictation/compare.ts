import { isDeepStrictEqual } from 'node:util'
import type { FailCause } from '../causes.ts'
import { findDefect, findDeviations } from '../client/defects.ts'
import { describeDifference, describeReply } from '../client/describe-reply.ts'
import { findCallMarkup } from '../client/leaks.ts'
import type { Exchange, Reply } from '../client/types.ts'
import { tryParseJson } from '../json.ts'
import { walk } from '../shrink/paths.ts'
import { quote } from '../text/format.ts'
import { type Built, LOOKUP } from './build.ts'
import { compareCalls } from './compare-calls.ts'
import { CODE } from './instructions.ts'
import { breach, doubt, type Symptom } from './symptom.ts'

/** Holds a reply to the right one, and to the wire contract. Nothing is trimmed or rounded. */
export function symptomsOf(built: Built, exchange: Exchange): Symptom[] {
  const { reply } = exchange
  const defect = findDefect(exchange)
  // A reply with nothing in it keeps to no option, and is a fault of its own.
  const isBlank = defect?.cause === 'empty-answer' || defect?.cause === 'degenerate-output'
  const broken = isBlank ? undefined : built.enforce?.(reply)
  const wrong = (built.overruled && !isBlank) || broken ? undefined : compare(built, reply)
  // How a reply that ran on is labelled is for the protocol suite, which can make one on purpose.
  const deviations =
    defect?.cause === 'truncated'
      ? []
      : findDeviations(exchange).filter(({ kind }) => !(built.body.n && kind === 'choice-index'))
  // A broken character or an unknown name is told best by the comparison.
  const isPlainer =
    defect &&
    wrong &&
    !wrong.argument &&
    wrong.kind !== 'renamed' &&
    !(defect.cause === 'leaked-tool-call' && leaksOnlyDictation(built, exchange))
  return [
    ...(broken
      ? [
          {
            ...breach('ignored', broken.effect, `${broken.effect}: got ${describeReply(reply)}`),
            fault: broken.fault,
          },
        ]
      : []),
    ...(isPlainer
      ? [symptomOfDefect(defect.cause, defect.message)]
      : wrong
        ? [{ ...wrong, fault: defect?.fault }]
        : []),
    ...deviations.map(({ kind, message }) => ({
      ...breach(`deviation ${kind}`, message),
      fault: `deviation ${kind}` as const,
    })),
  ]
}

/** A model that answers in text and quotes its arguments has leaked nothing, whatever marks they hold. */
function leaksOnlyDictation({ calls }: Built, { request, reply }: Exchange): boolean {
  const content = [...walk(calls.map(({ args }) => args))]
    .flatMap(([, leaf]) => (typeof leaf === 'string' && findCallMarkup(leaf) ? leaf : []))
    .flatMap((text) => [text, JSON.stringify(text).slice(1, -1)])
    .reduce((rest, text) => rest.replaceAll(text, 'x'), reply.content)
  return (
    content !== reply.content &&
    findDefect({ request, reply: { ...reply, content } })?.cause !== 'leaked-tool-call'
  )
}

const EFFECTS: Partial<Record<FailCause, string>> = {
  'degenerate-output': 'the output degenerates',
  'tool-parser-error': "the server's tool parser fails",
  truncated: 'the reply runs to the end of its budget',
  'leaked-tool-call': 'the call is left as text',
  'malformed-arguments': 'the arguments are not valid JSON',
  'empty-answer': 'the reply has no answer and no call',
}

function symptomOfDefect(cause: FailCause, detail: string): Symptom {
  const source = cause === 'truncated' ? 'choice' : 'either'
  return { kind: cause, cause, source, effect: EFFECTS[cause] ?? 'the call is wrong', detail }
}

function compare(built: Built, reply: Reply): Symptom | undefined {
  const { task } = built.sample
  if (task === 'call') return compareDictatedCalls(built, reply) ?? comparePreamble(built, reply)
  if (reply.calls.length > 0) {
    return doubt(
      'unasked-call',
      'choice',
      'a call comes in place of the answer',
      `got ${describeReply(reply)}`,
    )
  }
  return task === 'say' ? compareText(built, reply) : compareCodes(built, reply)
}

function compareText(
  { text, think, ask }: Built,
  { content, reasoning }: Reply,
): Symptom | undefined {
  const [one, other] = [text.trim(), content.trim()]
  // A model with no place for reasoning thinks aloud, and one that quotes may frame or escape it.
  if (think && !reasoning && other !== '') return undefined
  if (ask && [one, JSON.stringify(one).slice(1, -1)].some((form) => other.includes(form)))
    return undefined
  // A grammar for JSON is free to space it in its own way.
  const json =
    /^\{"word":"\w+"\}$/.test(one) && isDeepStrictEqual(JSON.parse(one), tryParseJson(other))
  if (one === other || json) return undefined
  const effect =
    other !== '' && one.startsWith(other) ? 'the answer is cut short' : 'the answer is altered'
  return doubt('text', 'either', effect, describeDifference('the answer', one, other))
}

function compareCodes({ parts }: Built, { content }: Reply): Symptom | undefined {
  const given: string[] = content.match(CODE) ?? []
  const lost = parts.find(({ code, spoken }) => spoken && !given.includes(code))
  if (lost) {
    const detail = `it holds the code ${lost.code}, but the answer is ${quote(content)}`
    return doubt('unseen', 'choice', `the model does not see ${lost.what}`, detail)
  }
  const due = parts.flatMap(({ code, spoken }) => (spoken === 'in order' ? code : []))
  const got = [...new Set(given)].filter((code) => due.includes(code))
  if (isDeepStrictEqual(due, got)) return undefined
  const detail = describeDifference('the order of their codes', due, got)
  return doubt('reordered', 'either', 'the tool results change places', detail)
}

function comparePreamble({ preamble }: Built, { content }: Reply): Symptom | undefined {
  if (preamble === undefined) return undefined
  const count = content.split(preamble).length - 1
  const detail = describeDifference('the text', preamble, content)
  if (count === 0) return doubt('lost-text', 'choice', 'the text is lost', detail)
  return count > 1 ? doubt('text', 'either', 'the text comes twice', detail) : undefined
}

function compareDictatedCalls({ calls, owners }: Built, reply: Reply): Symptom | undefined {
  const symptom = compareCalls(calls, reply)
  if (symptom && reply.calls.some(({ name }) => name === LOOKUP.name)) {
    return doubt('looks-up', 'choice', 'the lookup is repeated', `got ${describeReply(reply)}`)
  }
  return symptom && { ...symptom, suspect: owners.get(symptom.argument?.name ?? '') }
}
