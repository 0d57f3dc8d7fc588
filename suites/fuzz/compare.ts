import { isDeepStrictEqual } from 'node:util'
import type { FailCause } from '../../src/causes.ts'
import { findDefect, findDeviations, parseArguments } from '../../src/client/defects.ts'
import { describeDifference, describeReply } from '../../src/client/describe-reply.ts'
import { findCallMarkup } from '../../src/client/leaks.ts'
import type { Exchange, RawCall, Reply } from '../../src/client/types.ts'
import { isRecord, tryParseJson } from '../../src/json.ts'
import { type Body, walk } from '../../src/shrink/paths.ts'
import { quote, shorten } from '../../src/text/format.ts'
import { type Built, LOOKUP } from './build.ts'
import { CODE } from './dictation.ts'
import { breach, doubt, type Symptom } from './symptom.ts'

/** Holds a reply to the right one, and to the wire contract. Nothing is trimmed or rounded. */
export function symptomsOf(built: Built, exchange: Exchange): Symptom[] {
  const { reply } = exchange
  const defect = findDefect(exchange)
  const broken = built.enforce?.(reply)
  const wrong = built.overruled || broken ? undefined : compare(built, reply)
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
  if (task === 'call') return compareCalls(built, reply) ?? comparePreamble(built, reply)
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

function compareCalls({ calls: due, owners }: Built, reply: Reply): Symptom | undefined {
  const { calls } = reply
  const wanted = shorten(
    due.map(({ name, args }) => `${name}(${JSON.stringify(args)})`).join(', '),
    240,
  )
  const detail = `expected ${wanted}, but got ${describeReply(reply)}`
  if (calls.length === 0) return doubt('no-call', 'choice', 'no call comes', detail)
  if (calls.some(({ name }) => name === LOOKUP.name))
    return doubt('looks-up', 'choice', 'the lookup is repeated', detail)
  if (calls.some((call) => !parseArguments(call)))
    return doubt('unreadable', 'either', 'the call is wrong', detail)
  if (calls.length < due.length) return doubt('lost-call', 'choice', 'a call is lost', detail)
  if (calls.length > due.length)
    return doubt('extra-call', 'either', 'a call comes too often', detail)

  // The calls may come in any order.
  const left: RawCall[] = [...calls]
  const [missing] = due.filter(({ name, args }) => {
    const at = left.findIndex(
      (call) => call.name === name && isDeepStrictEqual(parseArguments(call), args),
    )
    return at < 0 || left.splice(at, 1).length === 0
  })
  const instead = left.find(({ name }) => name === missing?.name) ?? left[0]
  if (!missing || !instead) return undefined
  if (instead.name === missing.name) {
    const symptom = compareArguments(missing.args, parseArguments(instead) ?? {})
    return { ...symptom, suspect: owners.get(symptom.argument?.name ?? '') }
  }
  const renamed = describeDifference("the tool's name", missing.name, instead.name)
  return {
    ...doubt('renamed', 'either', "the tool's name is altered", renamed),
    cause: 'schema-violation',
  }
}

function compareArguments(dueArgs: Body, gotArgs: Body): Symptom {
  const [due, got] = [dueArgs, gotArgs].map((args) => new Map(Object.entries(args))) as [
    Map<string, unknown>,
    Map<string, unknown>,
  ]
  const name =
    [...due.keys(), ...got.keys()].find((key) => !isDeepStrictEqual(due.get(key), got.get(key))) ??
    ''
  const argument = { name, due: due.get(name), got: got.get(name) }
  const isRenamed = argument.got === undefined && got.size === due.size
  const [kind, fate] = isRenamed
    ? ['misnamed', 'arrives under another name']
    : fateOf(argument.due, argument.got)
  const detail = isRenamed
    ? describeDifference('the names', [...due.keys()], [...got.keys()])
    : describeDifference(name, argument.due, argument.got)
  return {
    ...doubt(kind, 'either', `an argument ${fate}`, detail),
    ...(kind !== 'changed' && { cause: 'schema-violation' }),
    argument: { ...argument, fate },
  }
}

function typeOf(value: unknown): string {
  return value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value
}

export const AS_STRING = 'arrives as a string'

function fateOf(due: unknown, got: unknown): [kind: string, fate: string] {
  if (got === undefined) return ['missing', 'is dropped']
  if (due === undefined) return ['added', 'is added']
  if (typeOf(due) !== typeOf(got)) {
    return ['retyped', typeof got === 'string' ? AS_STRING : 'arrives as another type']
  }
  if (isRecord(due) || Array.isArray(due)) {
    const inside = new Map(Object.entries(got as object))
    const [key, value] =
      Object.entries(due).find(([at, each]) => !isDeepStrictEqual(each, inside.get(at))) ?? []
    const isSameShape =
      key !== undefined && inside.has(key) && inside.size === Object.keys(due).length
    return isSameShape ? fateOf(value, inside.get(key)) : ['changed', 'is altered']
  }
  if (typeof due !== 'string' || typeof got !== 'string') return ['changed', 'is altered']
  if (tryParseJson(due) === got) return ['retyped', 'arrives as another type']
  if (due.trim() === got.trim() && due.length > got.length) return ['changed', 'is trimmed']
  return ['changed', due.startsWith(got) ? 'is cut short' : 'is altered']
}
