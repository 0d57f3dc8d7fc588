import { serverFacts } from '../../src/compare/served.ts'
import type { RunRecord } from '../../src/run/record.ts'
import { describeServer } from '../facts.ts'
import { type Cell, type Page, type Section, section } from './blocks.ts'
import { checklistSections } from './checklists.ts'
import { findingsSection } from './findings.ts'
import { gateSection } from './gate.ts'
import { findingsOf } from './group-findings.ts'
import { launchBlocks } from './launch.ts'
import { probabilitiesSection } from './probabilities.ts'
import { safetySection, warningsSection } from './problems.ts'
import { categoriesSection, lengthsSection, trialsSection } from './scores.ts'
import { speedSection } from './speed.ts'
import { judgedSpeedSection } from './speed-verdict.ts'
import { sweepSection } from './sweep.ts'
import { verdictBlocks, verdictOf } from './verdict.ts'

/** A page is read from the top, so the verdict and the findings come first, and these follow. */
const SECTIONS: ((record: RunRecord, brief: boolean) => Section[])[] = [
  checklistSections,
  gateSection,
  safetySection,
  warningsSection,
  probabilitiesSection,
  sweepSection,
  lengthsSection,
  categoriesSection,
  speedSection,
  judgedSpeedSection,
  trialsSection,
  servedSection,
]

/** A `brief` page is for one screen. Of a run of many suites it keeps only what bears on the verdict. */
export function runPage(record: RunRecord, brief = false): Page {
  const { word, tone } = verdictOf(record)
  // The verdict says what was not tested.
  const findings = findingsOf(record).filter(
    ({ lead, regressions }) => !brief || lead.outcome !== 'skipped' || regressions > 0,
  )
  const hasMoved = findings[0]?.lead.cause === 'changed-probabilities' && findings.length === 1
  const details = [categoriesSection, trialsSection, ...(hasMoved ? [] : [probabilitiesSection])]
  const omitted: typeof SECTIONS = brief && record.suites.length > 2 ? details : []
  const sections = SECTIONS.filter((build) => !omitted.includes(build))
  return {
    title: `${record.target}: ${word}`,
    tone,
    subtitle: describeServer(record),
    simulated: record.simulated ? [record.target] : [],
    lead: verdictBlocks(record, findings, brief),
    sections: [
      ...findingsSection(record, findings, brief),
      ...sections.flatMap((build) => build(record, brief)),
    ],
  }
}

function formatTime(iso: string): string {
  return `${iso.slice(0, 16).replace('T', ' ')} UTC`
}

function servedSection(record: RunRecord): Section[] {
  const { settings } = record
  const rows: Cell[][] = [
    ['run', record.id],
    ['started', formatTime(record.startedAt)],
    ...serverFacts(record),
    ['seed', String(settings.seed ?? '?')],
    ['temperature', settings.serverSampling ? "the server's" : String(settings.temperature ?? '?')],
    ['vitest-tool-eval', record.toolVersion],
  ]
  return section(
    'What served it',
    { type: 'table', head: ['', ''], rows, left: 2 },
    ...launchBlocks(record),
  ).map((served) => ({ ...served, reference: true }))
}
