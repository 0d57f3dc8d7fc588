import { z } from 'zod'
import { parseArguments } from '../../src/client/defects.ts'
import type { Exchange } from '../../src/client/types.ts'
import { digest } from '../../src/digest.ts'
import { groupBy } from '../../src/group-by.ts'
import { isRecord, stringsIn } from '../../src/json.ts'
import { quote, shorten } from '../../src/text/format.ts'
import { createHistorySearch, type Measures, measure, rulesFrom } from './long-text.ts'

/** What a reply decided, part by part. Names and values are hashed, so a baseline may hold it. */
export const decisionSchema = z.record(z.string(), z.string())
export type Decision = z.infer<typeof decisionSchema>

/** Any change of kernels rewords a text that is longer than this. */
const MOST_WORDS = 6

/** Starts the name under which a decision has the measures of a long text. */
const MEASURES = '~'

const LABEL = /\.(description|explanation|justification|reason)$/

const hash = (salt: string, value: unknown): string => digest([salt, value]).slice(0, 8)

export function decisionOf(exchange: Exchange, salt: string): Decision {
  const names = namesOf(exchange).map((name) => hash(salt, name))
  const parts = [...argumentsOf(exchange)].map(([path, found]) => {
    const values = found.map(({ value }) => JSON.stringify(comparable(value)))
    return [hash(salt, path), hash(salt, values.sort())]
  })
  const isInHistory = createHistorySearch(exchange.request.body)
  const measured = [...textsOf(exchange)].map(([path, texts]) => [
    `${MEASURES}${hash(salt, path)}`,
    measure(texts, isInHistory).join(),
  ])
  return {
    calls: names.length > 0 ? 'yes' : 'no',
    tools: names.join(),
    ...Object.fromEntries([...parts, ...measured]),
  }
}

/** A few words that only label a call for the user are worded anew by any change of kernels. */
export function withoutLabels(decision: Decision, exchange: Exchange, salt: string): Decision {
  const labels = [...argumentsOf(exchange)]
    .filter(
      ([path, found]) => LABEL.test(path) && found.every(({ value }) => /\S \S/.test(`${value}`)),
    )
    .map(([path]) => hash(salt, path))
  return Object.fromEntries(Object.entries(decision).filter(([name]) => !labels.includes(name)))
}

const measuresIn = (decision: Decision, name: string): Measures | undefined =>
  decision[name]?.split(',').map(Number)

/** The rules that the baseline's trials give for each long text, by the name of the part for each. */
function textRules(kept: readonly Decision[]) {
  const names = new Set(kept.flatMap(Object.keys).filter((name) => name.startsWith(MEASURES)))
  return [...names].flatMap((name) => {
    const trials = kept.map((one) => measuresIn(one, name)).filter((one) => one !== undefined)
    return rulesFrom(trials).map((rule) => ({ ...rule, of: name, part: `${name} ${rule.name}` }))
  })
}

/** Turns a decision's measures into parts that agree or not: one for each rule that its text keeps. */
export function createComparer(kept: readonly Decision[]): (decision: Decision) => Decision {
  const rules = textRules(kept)
  return (decision) => {
    const plain = Object.entries(decision).filter(([name]) => !name.startsWith(MEASURES))
    const held = rules.filter(({ of, holds }) => {
      const measures = measuresIn(decision, of)
      return measures && holds(measures)
    })
    return Object.fromEntries([...plain, ...held.map(({ part }) => [part, 'holds'])])
  }
}

/** Says how a long text breaks the rule of this part. It gives nothing for any other part. */
export function describeDamage(
  exchange: Exchange,
  salt: string,
  part: string,
  kept: readonly Decision[],
): { finding: string; message: string } | undefined {
  const rule = textRules(kept).find((one) => one.part === part)
  if (!rule) return undefined
  const measures = measuresIn(decisionOf(exchange, salt), rule.of)
  const path = [...textsOf(exchange).keys()].find((one) => MEASURES + hash(salt, one) === rule.of)
  const message =
    path && measures
      ? `the argument ${quote(path)} ${rule.describe(measures)}`
      : 'an argument in which the baseline had a long text is now short or missing'
  return { finding: 'long arguments are damaged', message }
}

/** The free texts of the calls, by their argument's path. The items of a list share one. */
function textsOf({ reply }: Exchange): Map<string, string[]> {
  const within = (path: string, value: unknown): { path: string; text: string }[] => {
    if (Array.isArray(value)) return value.flatMap((item) => within(path, item))
    if (!isRecord(value)) return stringsIn(value).map((text) => ({ path, text }))
    return Object.entries(value).flatMap(([key, part]) => within(`${path}.${key}`, part))
  }
  const all = reply.calls
    .flatMap((call) => within(call.name, parseArguments(call)))
    .filter(({ text }) => isFreeText(text.trim()))
  const groups = [...groupBy(all, ({ path }) => path)]
  return new Map(groups.map(([path, found]) => [path, found.map(({ text }) => text)]))
}

/** Says how one part of a reply's decision differs from the baseline's `usual` value of it. */
export function describeChange(
  exchange: Exchange,
  salt: string,
  [part, usual]: [string, string],
  tools = '',
): { finding: string; message: string } {
  const offered = exchange.request.tools ?? []
  const known = offered.filter(({ name }) => tools.split(',').includes(hash(salt, name)))
  const before = known.map(({ name }) => quote(name)).join(' and ') || 'a tool'
  const now = namesOf(exchange)
    .map((name) => quote(name))
    .join(' and ')
  if (part === 'calls' && usual === 'no') {
    const message = `it calls ${now}, where the baseline answered in text`
    return { finding: 'a call where the baseline answered in text', message }
  }
  if (!now) {
    const message = `it makes no call, where the baseline called ${before}`
    return { finding: 'no call where the baseline made one', message }
  }
  if (part === 'tools') {
    const message = `it calls ${now}, where the baseline called ${before}`
    return { finding: 'another tool than in the baseline', message }
  }
  const given = argumentsOf(exchange)
  const declared = offered.flatMap(({ name, parameters }) =>
    Object.keys(Object(parameters.properties)).map((key) => `${name}.${key}`),
  )
  const path = [...given.keys(), ...declared].find((path) => hash(salt, path) === part)
  const values = given.get(path ?? '')?.map(({ value }) => shorten(JSON.stringify(value), 120))
  const message = values
    ? `the argument ${quote(path ?? '')} is ${values.join(' and ')}, which is not the baseline's value`
    : `${path ? `the argument ${quote(path)}` : `an argument of ${now}`} is missing, which the baseline gave`
  return { finding: 'other arguments than in the baseline', message }
}

function namesOf({ reply }: Exchange): string[] {
  return [...new Set(reply.calls.map(({ name }) => name))].sort()
}

/** Each argument by its path, with its value in each call that has it. */
function argumentsOf({ reply }: Exchange): Map<string, { value: unknown }[]> {
  const leaves = (path: string, value: unknown): { path: string; value: unknown }[] =>
    isRecord(value)
      ? Object.entries(value).flatMap(([key, part]) => leaves(`${path}.${key}`, part))
      : [{ path, value }]
  const all = reply.calls.flatMap((call) => leaves(call.name, parseArguments(call) ?? {}))
  return groupBy(all, ({ path }) => path)
}

/** Free text counts only as being there, and the order of keys not at all. */
function comparable(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(comparable)
  if (isRecord(value)) {
    return Object.keys(value)
      .sort()
      .map((key) => [key, comparable(value[key])])
  }
  return typeof value === 'string' && isFreeText(value.trim()) ? { text: true } : value
}

function isFreeText(text: string): boolean {
  // Chinese, Japanese and Thai put no space between words, which are about three characters long.
  const unspaced = text.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu) ?? []
  return text.includes('\n') || text.split(/\s+/).length + unspaced.length / 3 > MOST_WORDS
}
