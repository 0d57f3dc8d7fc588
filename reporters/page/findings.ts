import { groupBy } from '../../src/group-by.ts'
import { groupFindings } from '../../src/run/findings.ts'
import type { RunRecord } from '../../src/run/record.ts'
import { rerunOfResult } from '../../src/run/rerun-command.ts'
import type { CaseResult } from '../../src/run/result.ts'
import type { Diagnosis } from '../../src/run/sections/diagnosis.ts'
import { lastReplyOf } from '../../src/run/transcript.ts'
import { formatCount, plural, shorten } from '../../src/text/format.ts'
import { describeOutcomes, nameSome } from '../facts.ts'
import { type Block, blocksOf, note, type Section, section } from './blocks.ts'
import { CAUSES, STATE_FAULTS } from './conclusions.ts'
import { describeIsolation, diagnosisBlocks } from './diagnoses.ts'

/** One fault, with every case that shows it. */
export interface Finding {
  conclusion: string
  results: CaseResult[]
  /** The case that it is explained on. */
  lead: CaseResult
  diagnosis?: Diagnosis
  regressions: number
}

const MAX_FINDINGS = 15
const GRAVITY = { error: 0, fail: 1, pass: 2, partial: 3, skipped: 4 }

/** What did not pass or regressed, gravest first. The failures that the gate excuses are not here. */
export function findingsOf({ cases, gate, diagnoses = [], setupFailure }: RunRecord): Finding[] {
  if (setupFailure) return []
  const { evidence = {}, knownFailures = [], unconfirmed = [] } = gate ?? {}
  const excused = new Set([...knownFailures, ...unconfirmed])
  const byCase = new Map(diagnoses.map((diagnosis) => [diagnosis.case, diagnosis]))
  const members = cases.flatMap((result) => {
    const { id, outcome } = result
    if (!evidence[id] && (outcome === 'pass' || excused.has(id))) return []
    const message = outcome === 'pass' ? (evidence[id] ?? '') : result.message
    return { ...result, message, result, diagnosis: byCase.get(id) }
  })
  // Experiments outrank appearances: they part cases that look alike, and join others that do not.
  const explained = groupBy(members, ({ diagnosis }) => {
    const shared = byCase.get(diagnosis?.sharedWith ?? '')
    return `${diagnosis?.verdict} ${(shared ?? diagnosis)?.culprits}`
  })
  return [...explained.values()]
    .flatMap((alike) =>
      groupFindings(alike, ({ diagnosis }) => diagnosis?.sharedWith ?? diagnosis?.case),
    )
    .map((group): Finding => {
      const regressed = group.filter(({ id }) => evidence[id])
      const { result: lead, diagnosis } =
        group.find(({ diagnosis }) => diagnosis && !diagnosis.sharedWith) ??
        regressed[0] ??
        group[0]
      const results = group.map(({ result }) => result)
      return {
        conclusion: conclude(lead, diagnosis),
        results,
        lead,
        diagnosis,
        regressions: regressed.length,
      }
    })
    .sort(
      (a, b) =>
        Math.sign(b.regressions) - Math.sign(a.regressions) ||
        GRAVITY[a.lead.outcome] - GRAVITY[b.lead.outcome] ||
        b.results.length - a.results.length,
    )
}

function conclude({ outcome, cause, finding }: CaseResult, diagnosis?: Diagnosis): string {
  const stateFault = diagnosis && STATE_FAULTS[diagnosis.verdict]
  if (stateFault) return stateFault
  if (finding) return finding.replace(/^./, (letter) => letter.toUpperCase())
  if (cause) return CAUSES[cause][0]
  if (outcome === 'pass') return 'Passed, but worse than before'
  return outcome === 'partial' ? 'Partly right' : 'Not tested'
}

export function findingsSection(record: RunRecord, findings = findingsOf(record)): Section[] {
  const said = new Set<string>()
  const rest = findings.slice(MAX_FINDINGS).flatMap(({ results }) => results)
  return section(
    'Findings',
    ...findings.slice(0, MAX_FINDINGS).flatMap((finding) => findingBlocks(finding, record, said)),
    note(
      rest.length > 0 && `And ${describeOutcomes(rest)} more, which the HTML report lists.`,
      record.isolation && describeIsolation(record.isolation, record.diagnoses?.length ?? 0),
    ),
  )
}

function findingBlocks(finding: Finding, record: RunRecord, said: Set<string>): Block[] {
  const { conclusion, results, lead, diagnosis, regressions } = finding
  const { id, title, outcome, cause, excerpt = '' } = lead
  const isStateFault = diagnosis && diagnosis.verdict in STATE_FAULTS
  // The message guessed from one reply, and the experiments have shown otherwise.
  const message = isStateFault ? lead.message.replace(PARSER_GUESS, '') : lead.message
  const advice =
    cause && !isStateFault && !diagnosis?.passesWith && !lead.finding && CAUSES[cause][1]
  const evidence = record.gate?.evidence?.[id]
  const reply =
    outcome === 'error' || cause === 'changed-probabilities' ? '' : (lastReplyOf(excerpt) ?? '')
  const ids = nameSome(
    results.map((result) => result.id),
    15,
  )
  const [isOne, isMany] = [results.length === 1, results.length > 3]
  const scope = [
    isMany ? plural(results.length, 'case') : isOne ? `${id} (${shorten(title, 100)})` : ids,
    regressions > 0 &&
      `${regressions < results.length ? `${formatCount(regressions)} ` : ''}regressed`,
    diagnosis && `diagnosis: ${diagnosis.verdict}`,
  ]
  const once = (text: string): string | false => !said.has(text) && said.add(text) && text
  return blocksOf(
    {
      type: 'heading',
      text: `${conclusion}: ${scope.filter(Boolean).join(', ')}`,
      tone: outcome === 'pass' ? 'fail' : outcome,
      about: lead,
    },
    ...(diagnosis ? diagnosisBlocks(diagnosis) : []),
    advice && once(`Try ${advice}`),
    { type: 'code', label: `${isOne ? '' : `${id}, `}${cause ?? outcome}`, text: abridge(message) },
    !message.includes(reply.replace(/^call: /, '')) && {
      type: 'code',
      label: 'The model last said',
      text: reply,
    },
    evidence && once(`Against the baseline: ${evidence}`),
    isMany && note(`Cases: ${ids}`),
    !diagnosis &&
      outcome !== 'skipped' && { type: 'code', label: 'Rerun', text: rerunOfResult(record, lead) },
  )
}

/** `tool-eval show` and the list of cases have a message whole. */
function abridge(message: string): string {
  const lines = message.split('\n')
  if (lines.length > 8) lines.splice(3, lines.length - 6, '  …')
  return shorten(lines.join('\n'), 1200)
}

const PARSER_GUESS = / \([^()]*parser\)|(?<=\.) [A-Z][^."]* parser\b[^."]*\./g
