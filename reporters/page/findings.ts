import { firstOfEach } from '../../src/group-by.ts'
import { firstLine } from '../../src/run/findings.ts'
import type { RunRecord } from '../../src/run/record.ts'
import { rerunCommand, rerunOfResult } from '../../src/run/rerun-command.ts'
import type { CaseResult, Outcome } from '../../src/run/result.ts'
import { lastReplyOf } from '../../src/run/transcript.ts'
import { sum } from '../../src/stats/summary.ts'
import { formatCount, plural, shorten } from '../../src/text/format.ts'
import { listSome } from '../../src/text/list-some.ts'
import { describeOutcomes } from '../facts.ts'
import { type Block, blocksOf, note, type Section, section } from './blocks.ts'
import { ADVICE, STATE_HEADLINES } from './conclusions.ts'
import { describeIsolation, diagnosisBlocks } from './diagnoses.ts'
import { type Finding, findingsOf } from './group-findings.ts'

const MAX_FINDINGS = 15
const [BRIEF_LINES, BRIEF_OTHERS] = [15, 3]

/** `brief` keeps it to one screen: the first findings whole, and a line for each of the next few. */
export function findingsSection(
  record: RunRecord,
  findings = findingsOf(record),
  brief = false,
): Section[] {
  const said = new Set<string>()
  const blocks: Block[] = []
  const rest: Finding[] = []
  for (const [at, finding] of findings.entries()) {
    const hasRoom = at < MAX_FINDINGS && rest.length === 0
    const own = hasRoom ? findingBlocks(finding, record, said, brief) : []
    const fits = !brief || at === 0 || countLines([...blocks, ...own]) <= BRIEF_LINES
    if (hasRoom && fits) blocks.push(...own)
    else rest.push(finding)
  }
  const named = rest.splice(0, brief ? BRIEF_OTHERS : 0)
  const left = rest.flatMap(({ results }) => results)
  return section(
    'Findings',
    ...blocks,
    ...named.map(({ lead, results }): Block => {
      const more = results.length > 1 ? ` (${plural(results.length, 'case')})` : ''
      return {
        type: 'heading',
        text: gistOf(lead) + more,
        tone: toneOf(lead),
        about: lead,
        tight: true,
      }
    }),
    note(
      left.length > 0 && `And ${describeOutcomes(left)} more, which the HTML report lists.`,
      record.isolation && describeIsolation(record.isolation, record.diagnoses?.length ?? 0),
    ),
  )
}

function countLines(blocks: readonly Block[]): number {
  return sum(
    blocks.map((block) => {
      if (block.type === 'code') return block.text.split('\n').length
      if (block.type === 'list') return block.items.length
      if (block.type === 'table') return block.rows.length + 1
      return block.type === 'heading' ? 2 : 1
    }),
  )
}

const toneOf = ({ outcome }: CaseResult): Outcome => (outcome === 'pass' ? 'fail' : outcome)

function gistOf({ id, cause, outcome, message }: CaseResult): string {
  const first = firstLine(message)
  return `${id}, ${cause ?? outcome}${first ? `: ${shorten(first, 200)}` : ''}`
}

function findingBlocks(
  finding: Finding,
  record: RunRecord,
  said: Set<string>,
  brief: boolean,
): Block[] {
  const { conclusion, results, lead, diagnosis, regressions, symptoms } = finding
  const { id, title, outcome, cause, excerpt = '' } = lead
  const isStateFault = diagnosis && diagnosis.verdict in STATE_HEADLINES
  // The message guessed from one reply, and the experiments have shown otherwise.
  const unguessed = (result: CaseResult): CaseResult =>
    isStateFault ? { ...result, message: result.message.replace(PARSER_GUESS, '') } : result
  const { message } = unguessed(lead)
  const advice = cause && !isStateFault && !diagnosis?.passesWith && !lead.finding && ADVICE[cause]
  const evidence = record.gate?.evidence?.[id]
  // A case that names its own finding has quoted the reply that shows it, which is seldom its last.
  const isQuoted = lead.finding !== undefined || cause === 'changed-probabilities'
  const reply = outcome === 'error' || isQuoted ? '' : (lastReplyOf(excerpt) ?? '')
  const ids = listSome(
    results.map((result) => result.id),
    15,
  )
  const [isOne, isMany] = [results.length === 1, results.length > 3]
  const isTitled = conclusion.includes(`"${shorten(title, 100)}"`)
  const scope = [
    isMany
      ? plural(results.length, 'case')
      : isOne && !isTitled
        ? `${id} (${shorten(title, 100)})`
        : ids,
    regressions > 0 &&
      `${regressions < results.length ? `${formatCount(regressions)} ` : ''}regressed`,
    diagnosis && `diagnosis: ${diagnosis.verdict}`,
  ]
  const others = (brief ? pickTelling(symptoms, lead) : symptoms).slice(0, MAX_FINDINGS)
  const once = (text: string): string | false => !said.has(text) && said.add(text) && text
  return blocksOf(
    {
      type: 'heading',
      text: `${conclusion}: ${scope.filter(Boolean).join(', ')}`,
      tone: toneOf(lead),
      about: lead,
    },
    ...(diagnosis ? diagnosisBlocks(diagnosis) : []),
    advice && once(`Try ${advice}`),
    {
      type: 'code',
      label: `${isOne ? '' : `${id}, `}${cause ?? outcome}`,
      text: abridge(message, brief),
    },
    !message.includes(reply.replace(/^call: /, '')) && {
      type: 'code',
      label: 'The model last said',
      text: reply,
    },
    evidence && once(`Against the baseline: ${evidence}`),
    { type: 'list', items: others.map((other) => `Also ${gistOf(unguessed(other))}`) },
    isMany && note(`Cases: ${ids}`),
    !diagnosis &&
      outcome !== 'skipped' && { type: 'code', label: 'Rerun', text: rerunOf(finding, record) },
  )
}

const RERUN_TOGETHER = 6

function rerunOf({ lead, results, needsCompany }: Finding, record: RunRecord): string {
  if (!needsCompany) return rerunOfResult(record, lead)
  const ids = Array.from(
    { length: RERUN_TOGETHER },
    (_, at) => results[at % results.length]?.id ?? '',
  )
  return rerunCommand(record, ids, ['--parallel', String(RERUN_TOGETHER)])
}

/** Two symptoms, from suites that have not had their say. */
function pickTelling(symptoms: readonly CaseResult[], lead: CaseResult): CaseResult[] {
  const elsewhere = symptoms.filter(({ suite }) => suite !== lead.suite)
  return [...new Set([...firstOfEach(elsewhere, ({ suite }) => suite), ...symptoms])].slice(0, 2)
}

/** `tool-eval show` and the list of cases have a message whole. */
function abridge(message: string, brief: boolean): string {
  const lines = message.split('\n').filter((line) => !brief || !line.endsWith(': as above'))
  if (lines.length > 8) lines.splice(3, lines.length - 6, '  …')
  return shorten(lines.join('\n'), 1200)
}

const PARSER_GUESS = / \([^()]*parser\)|(?<=\.) [A-Z][^."]* parser\b[^."]*\./g
