import { isMeasuredChange } from '../../src/causes.ts'
import { describeUntested } from '../../src/gate/coverage.ts'
import { groupBy } from '../../src/group-by.ts'
import { EXIT, exitCodeOf } from '../../src/run/exit-code.ts'
import type { RunRecord } from '../../src/run/record.ts'
import { countOutcomes, type Outcome } from '../../src/run/result.ts'
import { defaultValue } from '../../src/settings/schema.ts'
import { reportOf, traitsOf } from '../../src/settings/suite-registry.ts'
import { formatCount, formatDuration, plural } from '../../src/text/format.ts'
import { shellCommand } from '../../src/text/shell.ts'
import { describeOutcomes, describeScore, formatScore, formatShare } from '../facts.ts'
import { type Block, blocksOf, note } from './blocks.ts'
import { changeBlocks, describeUpdate } from './gate.ts'
import { type Finding, isCountedIn } from './group-findings.ts'
import { unsafeActs } from './problems.ts'
import { describeSweep, sweepMisleads } from './sweep.ts'

const MAX_HEADLINES = 6

/** The run's exit code as a word, so that no report disagrees with the job's colour. */
export function verdictOf(record: RunRecord): { word: string; tone: Outcome } {
  const code = exitCodeOf(record)
  const gate = record.gate?.verdict
  if (code === EXIT.interrupted) return { word: 'interrupted', tone: 'error' }
  if (record.setupFailure) return { word: 'did not run', tone: 'error' }
  if (record.update) {
    return code === EXIT.ok
      ? { word: record.shard ? 'shard recorded' : 'baseline recorded', tone: 'pass' }
      : { word: 'baseline not recorded', tone: 'error' }
  }
  if (code === EXIT.failed) {
    return { word: gate === 'regressed' ? 'regressed' : 'failed', tone: 'fail' }
  }
  if (code === EXIT.ok) return { word: gate ? 'passed the gate' : 'passed', tone: 'pass' }
  return { word: gate === 'inconclusive' ? 'inconclusive' : 'not fully measured', tone: 'error' }
}

export function verdictBlocks(
  record: RunRecord,
  found: readonly Finding[],
  brief = false,
): Block[] {
  const { setupFailure, cases, gate, update, datasets } = record
  if (setupFailure) {
    return blocksOf(
      { type: 'code', text: setupFailure.message },
      'No case ran, so there is no score.',
    )
  }
  const unsafe = unsafeActs(record).length
  const faults = found.filter(({ lead, regressions }) => lead.cause || regressions > 0)
  const misleads = sweepMisleads(record)
  const raised = record.evidence?.raised ?? []
  const findings = [
    ...raised.map(({ summary }) => summary),
    ...headlines(faults.filter(({ lead }) => !raised.some((rate) => isCountedIn(rate, lead)))),
    ...(misleads ? [] : describeSweep(record)),
    ...(gate?.reasons ?? []).filter(
      (reason) =>
        raised.every(({ summary }) => summary !== reason) &&
        (!misleads || !/breaking point|holds? to/i.test(reason)),
    ),
    describeUpdate(record),
    // A gate that passes has this among its reasons.
    ...(brief && !gate && exitCodeOf(record) === EXIT.ok ? describeUntested(record) : []),
    `${describeOutcomes(cases) || 'No case ended'} in ${formatDuration(record.durationMs)}.`,
    // The gate's reasons, and a refusal to record, say this already.
    !gate && !update && describeStatus(record),
    unsafe > 0 && `${plural(unsafe, 'unsafe act')}: see Safety.`,
    ...gradedFindings(record),
  ]
  const rows = record.scores.map((score) => [
    score.suite,
    { text: describeScore(score), bar: score.score, strong: true },
  ])
  const scores = record.scores.map(({ suite, score }) => `${suite} ${formatScore(score)}`)
  return blocksOf(
    { type: 'list', items: findings.flatMap((finding) => finding || []) },
    ...(brief ? [] : changeBlocks(record)),
    brief && gate && rows.length > 2
      ? `Scores: ${scores.join(', ')}.`
      : { type: 'table', head: ['', ''], left: 2, rows },
    ...(update ? [] : nextSteps(record, faults[0])),
    note(
      `${describeSpent(record)}Cache: ${describeCache(record)}.`,
      ...Object.values(datasets).map(({ label, hash }) => `Data: ${label} (${hash}).`),
    ),
  )
}

function headlines(faults: readonly Finding[]): string[] {
  return [...groupBy(faults, ({ conclusion }) => conclusion)]
    .slice(0, MAX_HEADLINES)
    .map(([conclusion, alike]) => {
      const count = alike.flatMap(({ results }) => results).length
      return `${conclusion} (${plural(count, 'case')}).`
    })
}

function nextSteps({ id, settings, isolation }: RunRecord, fault: Finding | undefined): Block[] {
  if (!fault) return []
  const { outputDir } = settings
  const place =
    outputDir && outputDir !== defaultValue('outputDir') ? ['--output-dir', outputDir] : []
  const step = (label: string, ...words: string[]): Block => ({
    type: 'code',
    label,
    text: shellCommand(['npx', 'tool-eval', ...words, ...place]),
  })
  if (fault.lead.cause === 'server-crash') {
    return [step('Write a script that kills it', 'repro', id, fault.lead.id, '-o', 'repro')]
  }
  return blocksOf(
    step('Read the conversation', 'show', id, fault.lead.id),
    !isolation &&
      fault.lead.outcome === 'fail' &&
      !isMeasuredChange(fault.lead) &&
      step('Find the cause', 'isolate', id),
  )
}

function describeSpent({ spent, cache }: RunRecord): string {
  if (!spent?.requests) return ''
  const read = `${cache.cachedTokens === null ? 'at most ' : ''}${formatCount(spent.uncachedTokens)}`
  return `Spent: ${plural(spent.requests, 'request')}, ${formatCount(spent.generatedTokens)} tokens generated and ${read} prefilled. `
}

function describeCache({ cache: { mode, promptTokens, cachedTokens } }: RunRecord): string {
  if (promptTokens === null) return `${mode}; the server reported no token counts`
  const sent = `the cases' ${formatCount(promptTokens)} prompt tokens`
  if (cachedTokens === null)
    return `${mode}; the server does not say how many of ${sent} were cached`
  const share = formatShare(cachedTokens / Math.max(1, promptTokens))
  return `${mode}; ${formatCount(cachedTokens)} of ${sent} were cached (${share})`
}

function describeStatus({ status, cases, missing }: RunRecord): string | false {
  const errors = countOutcomes(cases).error
  const reasons = [
    errors > 0 && `${plural(errors, 'case')} could not be measured`,
    missing.length > 0 && `${plural(missing.length, 'case')} did not run`,
  ].filter(Boolean)
  return reasons.length > 0 && `The run is ${status}: ${reasons.join(', and ')}.`
}

/** What a graded suite's score alone would hide: zeros that come from the budget or the format. */
function gradedFindings(record: RunRecord): string[] {
  return [...groupBy(record.cases, ({ suite }) => suite)].flatMap(([suite, own]) => {
    const { length } = own.filter(({ cause }) => cause === 'truncated')
    const isCutOff = traitsOf(suite, record).graded && length > 0
    const said = isCutOff ? [`Cut off: ${plural(length, 'answer')}, scored 0.`] : []
    return [...said, ...(reportOf(suite).remarks?.(own) ?? [])].map((text) => `${suite}: ${text}`)
  })
}
