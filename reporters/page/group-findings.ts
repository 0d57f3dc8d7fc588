import { type FaultKind, headlineOfFault, SYMPTOMS_OF_FAULT } from '../../src/causes.ts'
import { WRONG_VALUE } from '../../src/evidence/tally.ts'
import { firstOfEach, groupBy } from '../../src/group-by.ts'
import { findingKey, firstLine, isUnexplainedAnswer } from '../../src/run/findings.ts'
import type { RunRecord } from '../../src/run/record.ts'
import type { CaseResult } from '../../src/run/result.ts'
import type { Diagnosis } from '../../src/run/sections/diagnosis.ts'
import type { RaisedRate } from '../../src/run/sections/evidence.ts'
import { shorten } from '../../src/text/format.ts'
import { excusesOf } from '../facts.ts'
import { STATE_HEADLINES } from './conclusions.ts'

/** One fault, with every case that shows it. */
export interface Finding {
  conclusion: string
  results: CaseResult[]
  /** The case that it is explained on. */
  lead: CaseResult
  diagnosis?: Diagnosis
  regressions: number
  /** The run's counts show that it strikes only beside other requests. */
  needsCompany: boolean
  /** A case for each other way in which it showed. */
  symptoms: CaseResult[]
}

/** A result to be reported, with what the gate and the experiments have learnt of it. */
interface Member {
  result: CaseResult
  /** Its kind of fault, by the gate if that knows better than the case. */
  fault?: string
  isRegression: boolean
  /** Set when the run's counts of replies have found the conditions of its defect. */
  rate?: RaisedRate
  diagnosis?: Diagnosis
}

const GRAVITY = { error: 0, fail: 1, pass: 2, partial: 3, skipped: 4 }

/** What did not pass or regressed, gravest first. The failures that the gate excuses are not here. */
export function findingsOf(record: RunRecord): Finding[] {
  const { cases, gate, diagnoses = [], setupFailure } = record
  if (setupFailure) return []
  const raised = record.evidence?.raised ?? []
  const excused = excusesOf(record)
  const byCase = new Map(diagnoses.map((diagnosis) => [diagnosis.case, diagnosis]))
  const members = cases.flatMap((result): Member | [] => {
    const { id, outcome, untried } = result
    const isRegression = Boolean(gate?.evidence?.[id])
    if (!isRegression && (outcome === 'pass' || untried || excused.has(id))) return []
    const fault = gate?.faults?.[id] ?? result.fault
    const rate = raised.find((one) => one.conditions[0] && isCountedIn(one, result))
    return { result, fault, isRegression, rate, diagnosis: byCase.get(id) }
  })

  // Experiments outrank appearances: they part cases that look alike, and join others that do not.
  const byId = new Map(members.map((member) => [member.result.id, member]))
  const groups = groupBy(members, (member) => {
    const explained = byId.get(member.diagnosis?.sharedWith ?? '') ?? member
    return keyOfDiagnosis(explained.diagnosis) ?? keyOf(explained)
  })
  const leads = [...groups.values()].map(pickLead)
  const byFault = groupBy(groups.values(), (group) => {
    const lead = pickLead(group)
    const host = leads.find((other) => explains(other, lead)) ?? lead
    return leads.find((other) => explains(other, host)) ?? host
  })
  return [...byFault]
    .map(([lead, alike]) => toFinding(lead, alike.flat()))
    .sort(
      (a, b) =>
        Math.sign(b.regressions) - Math.sign(a.regressions) ||
        GRAVITY[a.lead.outcome] - GRAVITY[b.lead.outcome] ||
        b.results.length - a.results.length,
    )
}

/** Whether a result shows the defect that a rate is of. Cases know a wrong value as a wrong answer. */
export function isCountedIn(rate: RaisedRate, { cause, fault, outcome }: CaseResult): boolean {
  if (rate.kind !== WRONG_VALUE) return rate.kind === cause
  // A rate with no condition says less than a case that names its trigger.
  if (rate.conditions.length === 0) return false
  return !fault && (cause === 'wrong-behaviour' || outcome === 'partial')
}

function keyOf({ result, fault, rate }: Member): string {
  return rate ? (fault ?? rate.kind) : findingKey({ ...result, fault })
}

/** A fault in the server's state is one, however its victims fail. A server has only one cache. */
function keyOfDiagnosis(diagnosis: Diagnosis | undefined): string | undefined {
  if (!diagnosis || !(diagnosis.verdict in STATE_HEADLINES)) return undefined
  return `diagnosis ${diagnosis.verdict} ${diagnosis.verdict === 'cache' ? '' : diagnosis.culprits}`
}

/** The case that says the most: a diagnosed one, then a regression, then one that names a trigger. */
function pickLead(group: readonly [Member, ...Member[]]): Member {
  const worth = ({ result, diagnosis, isRegression }: Member): number =>
    8 * Number(diagnosis !== undefined && !diagnosis.sharedWith) +
    4 * Number(isRegression) +
    2 * Number(result.finding !== undefined) +
    Number(result.cause !== null)
  return group.reduce((best, member) => (worth(member) > worth(best) ? member : best))
}

/** Whether `other` knows no more than its symptom, and `host` has found what brings that about. */
function explains(host: Member, other: Member): boolean {
  if (host === other || keyOfDiagnosis(other.diagnosis)) return false
  const key = keyOf(other)
  const { cause, finding, outcome } = host.result
  if (SYMPTOMS_OF_FAULT[keyOf(host)]?.includes(key as FaultKind)) return true
  if (keyOfDiagnosis(host.diagnosis) && key === keyOf(host)) return !other.diagnosis
  const hasTrigger = !host.fault && finding !== undefined && outcome === 'fail'
  if (!isUnexplainedAnswer({ ...other.result, fault: other.fault })) {
    return hasTrigger && key === cause
  }
  // Without a baseline, a wrong answer may well be the model's own.
  return host.isRegression && other.isRegression && (hasTrigger || key === 'partial') && !!cause
}

function toFinding(lead: Member, members: readonly Member[]): Finding {
  const ways = firstOfEach([lead, ...members], (member) => {
    const { suite, message } = member.result
    // Wrong answers each go wrong in their own way, which a fault of the server does not.
    const isOwnWay = isUnexplainedAnswer(member.result)
    return `${suite} ${keyOf(member)} ${isOwnWay ? firstLine(message) : ''}`
  })
  return {
    conclusion: conclude(lead),
    results: members.map(({ result }) => result),
    lead: lead.result,
    diagnosis: lead.diagnosis,
    needsCompany: lead.rate?.conditions.includes('company') === true,
    regressions: members.filter(({ isRegression }) => isRegression).length,
    symptoms: firstOfEach(ways, ({ result }) => result.message)
      .slice(1)
      .map(({ result }) => result),
  }
}

function conclude({ result, fault, diagnosis, isRegression, rate }: Member): string {
  const { outcome, cause, finding, title, message } = result
  const stateFault = diagnosis && STATE_HEADLINES[diagnosis.verdict]
  if (stateFault) return stateFault
  // One case can take a fault that comes and goes for the work of whatever its request held.
  if (rate) return rate.summary.replace(/\. .*/, '')
  if (finding && fault === result.fault) return capitalise(finding)
  const what = shorten(firstLine(message), 140).replace(/[.:]$/, '')
  const isVague = !cause || cause === 'wrong-behaviour' || cause === 'protocol-violation'
  const isRefusal = cause === 'http-error' || fault?.startsWith('HTTP ')
  // The cause alone would not tell the reader of a regression what to try on the server.
  if (isRegression && (isRefusal || (isVague && !fault))) {
    const trigger = `"${shorten(title, 100)}"`
    if (isRefusal) return `Refused${fault ? ` with ${fault}` : ''}, in the check ${trigger}`
    const loss = outcome === 'skipped' ? 'Can no longer run' : 'No longer passes'
    if (outcome === 'pass' && result.regression) return capitalise(shorten(result.regression, 200))
    if (outcome === 'pass') return `Worse than before in the check ${trigger}`
    return `${loss} the check ${trigger}${what && `: ${what}`}`
  }
  const kind = fault ?? cause
  if (kind) return headlineOfFault(kind)
  return outcome === 'partial' ? 'Partly right' : 'Not tested'
}

const capitalise = (text: string): string => text.replace(/^./, (letter) => letter.toUpperCase())
