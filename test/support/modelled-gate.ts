import { FAIL_CAUSES } from '../../src/causes.ts'
import { createFollowUp } from '../../src/evidence/follow-up.ts'
import { createBaselineLookup } from '../../src/gate/baseline-lookup.ts'
import { createFailureConfirmer } from '../../src/gate/confirm-failures.ts'
import { followSuspicions } from '../../src/gate/follow-suspicions.ts'
import { toBaseline } from '../../src/gate/record-baseline.ts'
import { repeatForBaseline } from '../../src/gate/repeat-for-baseline.ts'
import { toCase } from '../../src/run/plan.ts'
import { DIMENSIONS } from '../../src/run/reply-conditions.ts'
import { groupsOf, keyOfReply } from '../../src/run/reply-counts.ts'
import { resultOf } from '../../src/run/result.ts'
import { concludeRecord } from '../../src/session/conclude.ts'
import { resolveSettings } from '../../src/settings/resolve.ts'
import './built-ins.ts'

// The real recording, reruns, follow-ups and verdict, over replies that are drawn and never sent.
//
// `template` holds the results of a sound run. Each of their replies is drawn again under its own
// conditions, and each fault `{ kind, rate, when }` may spoil it. A spoilt reply fails its case,
// unless the case checks itself: those pass, so that only the counts can catch the fault.

const SETTINGS = resolveSettings({ name: 'gpu', flags: { preset: 'upgrade' } }).settings
/** A probe's answer in a real model's call syntax, and its brief thought. */
const [PROBE_TOKENS, THOUGHT_TOKENS] = [28, 8]

async function modelRun(template, faults, random, { baseline, trials }) {
  const settings = { ...SETTINGS, update: !baseline, trials }
  const cases = template.map((result) =>
    toCase(result.suite, { ...result, sound: result, groups: groupsOf(result.replies) }, 1),
  )
  const ended = { case: [], rerun: [], 'follow-up': [] }
  const spent = { requests: 0, uncachedTokens: 0, generatedTokens: 0 }
  const header = { formatVersion: 1, id: 'run', startedAt: '2026-01-01T00:00:00Z', settings }
  const suites = [...new Set(cases.map(({ suite }) => suite))]
  const entries = [
    {
      type: 'start',
      header: { ...header, datasets: {}, suites },
      planned: cases.map(({ id }) => id),
    },
    ...(baseline ? [{ type: 'standard', standard: { baseline } }] : []),
  ]

  function draw(replies, conditions, knowsValue) {
    const strikes = ({ rate, when }) =>
      when.every((one) => conditions.includes(one)) && random.float() < rate
    const kind = faults.find(strikes)?.kind
    const defects = kind && (knowsValue || kind !== 'wrong-value') ? [kind] : []
    const key = keyOfReply({ conditions, defects })
    replies[key] = (replies[key] ?? 0) + 1
    return kind
  }

  function end(type, result) {
    const { promptTokens, cachedTokens, completionTokens } = result.totals
    spent.uncachedTokens += promptTokens - cachedTokens
    spent.generatedTokens += completionTokens
    ended[type].push(result)
    entries.push({ type, result })
    return result
  }

  async function measure({ id, trial, sound, groups }, type, { alone } = {}) {
    const replies = {}
    const [kind] = groups.flatMap(({ conditions, count }) => {
      const own = alone ? conditions.map((one) => (one === 'company' ? 'alone' : one)) : conditions
      return Array.from({ length: count }).flatMap(() => draw(replies, own) ?? [])
    })
    const cause = kind === 'wrong-value' ? 'wrong-behaviour' : kind
    const fails = FAIL_CAUSES.includes(cause) && !sound.selfChecked
    return end(type, {
      ...{ ...sound, id, trial, replies, company: alone ? undefined : sound.company },
      ...(fails && { outcome: 'fail', cause, score: 0 }),
      deviations: kind && !FAIL_CAUSES.includes(cause) ? [kind] : [],
    })
  }

  async function probe(probes) {
    const replies = {}
    const totals = {
      requests: probes.length,
      promptTokens: 0,
      cachedTokens: 0,
      completionTokens: 0,
    }
    for (const { conditions, tokens } of probes) {
      draw(
        replies,
        DIMENSIONS.flatMap((dimension) => conditions[dimension] ?? []),
        true,
      )
      const cold = tokens ?? (conditions.depth === 'deep' ? 9600 : 150)
      totals.promptTokens += conditions.cache === 'cold' ? cold : 64
      totals.completionTokens +=
        PROBE_TOKENS + (conditions.reasoning === 'thinking' ? THOUGHT_TOKENS : 0)
    }
    return end('follow-up', {
      ...resultOf({ id: 'follow-up' }, { outcome: 'pass' }),
      replies,
      totals,
    })
  }

  const run = {
    ...{ settings, cases, results: ended.case, reruns: ended.rerun, followUps: ended['follow-up'] },
    executor: { isSerial: false },
    server: { facts: { contextSize: 262_144 }, traffic: { width: () => 8, spent: () => spent } },
    rerun: (testCase, placing) => measure(testCase, 'rerun', placing),
    isSettled: () => false,
    journal() {},
  }
  const lookup = baseline && createBaselineLookup(baseline, { settings, datasets: {} }, null)
  const confirmer = lookup && createFailureConfirmer({ ...run, lookup, width: () => 8 })
  for (const testCase of cases) {
    const result = await measure(testCase, 'case')
    await confirmer?.review(testCase, result)
  }
  const followUp = createFollowUp(run, probe)
  if (lookup) await followSuspicions(run, lookup, confirmer.standingOf, followUp)
  else await repeatForBaseline(run, {}, followUp)
  return concludeRecord(entries, false)
}

export async function modelBaseline(template, faults, random, { trials } = {}) {
  return toBaseline(await modelRun(template, faults, random, { trials }))
}

export const modelGate = (template, faults, random, baseline) =>
  modelRun(template, faults, random, { baseline })

/** The same as the first release would have recorded it: seven trials, and no counts. */
export function withoutCounts({ followUps: _, cases, ...baseline }, template) {
  const once = new Set(template.filter((one) => one.selfChecked).map(({ id }) => id.slice(0, -2)))
  const old = Object.entries(cases).map(([id, { replies: _, fairScores: __, ...past }]) => {
    const length = once.has(id) ? 1 : 7
    return [id, { ...past, scores: Array.from({ length }, (_, at) => past.scores[at] ?? 1) }]
  })
  return { ...baseline, cases: Object.fromEntries(old) }
}
