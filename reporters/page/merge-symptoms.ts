import { isMeasuredChange, isModelCause } from '../../src/causes.ts'
import type { Finding } from './findings.ts'

/** A fault in several suites explains one with an eighth of its cases, and any if it has a quarter of the run's. */
const [DWARFS, WIDESPREAD, FEWEST] = [8, 0.25, 20]
/** These cover too many faults for two cases to have the same one. */
const VAGUE = ['wrong-behaviour', 'protocol-violation', 'http-error', 'harness-error']
/** Evidence that is narrow enough to be one fault's, however each probe words it. */
const MARKS = [
  /\uFFFD/,
  /tool_choice "none"(, a call comes| was not enforced)/,
  /tool_choice "required"(, a plain answer comes| was not enforced)/,
  /tokens on a budget of|runs past "max_/,
  /used its whole output budget, yet/,
  /no count of prompt tokens|no prompt count/,
  /cut the prompt silently|was silently cut/,
]

/**
 * One fault shows otherwise in each suite. This folds each finding that a better one explains into
 * that, as a symptom. Proven triggers with other effects stay apart, as do experiments' findings,
 * but for those that all blame the one cache.
 */
export function mergeSymptoms(findings: readonly Finding[], caseCount: number): Finding[] {
  const merged: Finding[] = []
  const ranked = findings.toSorted((a, b) => strengthOf(b) - strengthOf(a) || largestFirst(a, b))
  for (const finding of ranked) {
    const host = merged.toSorted(largestFirst).find((one) => explains(one, finding))
    if (!host) merged.push({ ...finding })
    else absorb(host, finding)
  }
  // Only with all of its symptoms does a fault have its size.
  const [largest, ...others] = merged.toSorted(largestFirst)
  const dwarfed = largest ? others.filter((other) => dwarfs(largest, other, caseCount)) : []
  for (const finding of dwarfed) absorb(largest as Finding, finding)
  return merged.filter((finding) => !dwarfed.includes(finding))
}

const largestFirst = (a: Finding, b: Finding): number => b.results.length - a.results.length

const isDiagnosed = ({ diagnosis }: Finding): boolean =>
  diagnosis !== undefined && diagnosis.verdict !== 'inconclusive'

/** How much a finding says about its fault. */
function strengthOf(finding: Finding): number {
  const { lead } = finding
  if (isDiagnosed(finding)) return 6
  if (!lead.cause) return 0
  if (isMeasuredChange(lead)) return 2
  if (lead.finding) return 5
  return isModelCause(lead.cause) ? 1 : VAGUE.includes(lead.cause) ? 3 : 4
}

function explains(host: Finding, other: Finding): boolean {
  const { cause, finding, outcome } = other.lead
  if (isDiagnosed(other)) return [host, other].every((one) => one.diagnosis?.verdict === 'cache')
  const areWorse = host.regressions > 0 && other.regressions > 0
  if (!cause) return areWorse || (host.regressions > 0 && outcome === 'partial')
  if (isMeasuredChange(other.lead)) {
    return (
      isMeasuredChange(host.lead) ||
      /^(prompt-truncated|degenerate-output)$/.test(host.lead.cause ?? '')
    )
  }
  if (!isDiagnosed(host) && (areWorse || !finding) && shareMark(host, other)) return true
  if (finding)
    return areWorse && cause === host.lead.cause && endOf(finding) === endOf(host.lead.finding)
  if (areWorse && (isModelCause(cause) || shareDeviations(host, other))) return true
  // A trigger's name holds its effect, which a fixed probe may have met in the same words.
  const [effect] = other.lead.message.split('\n')
  if (effect && cause === host.lead.cause && host.lead.finding?.includes(effect)) return true
  const isElsewhere = other.results.some(({ suite }) => suite !== host.lead.suite)
  const isAlike = cause === host.lead.cause && !VAGUE.includes(cause)
  return isAlike && !isDiagnosed(host) && (areWorse || isElsewhere || cause === 'prompt-truncated')
}

function shareMark(...pair: [Finding, Finding]): boolean {
  const openings = pair.map(({ lead }) => lead.message.split('\n', 2).join('\n'))
  return MARKS.some((mark) => openings.every((opening) => mark.test(opening)))
}

function shareDeviations({ results }: Finding, { lead: { deviations } }: Finding): boolean {
  const isShown = (kind: string): boolean => results.some((one) => one.deviations.includes(kind))
  return deviations.length > 0 && deviations.every(isShown)
}

/** A trigger's name ends with what it does, and where. */
const endOf = (finding = ''): string => finding.split(' ').slice(-5).join(' ')

function dwarfs({ results, lead }: Finding, other: Finding, caseCount: number): boolean {
  const isWide = new Set(results.map(({ suite }) => suite)).size > 1
  const isRed = Boolean(other.lead.cause) || other.regressions > 0
  const widespread = Math.max(FEWEST, WIDESPREAD * caseCount)
  const isLarger = results.length >= Math.min(DWARFS * other.results.length, widespread)
  return Boolean(lead.cause) && isWide && isRed && isLarger && !isDiagnosed(other)
}

function absorb(host: Finding, other: Finding): void {
  host.results = [...host.results, ...other.results]
  host.regressions += other.regressions
  host.symptoms = [...host.symptoms, other.lead, ...other.symptoms]
}
