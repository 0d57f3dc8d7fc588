import { describeSinceFirst } from '../../src/gate/first-baseline.ts'
import { firstOfEach, groupBy } from '../../src/group-by.ts'
import { formatKl } from '../../src/probabilities/shift.ts'
import type { RunRecord } from '../../src/run/record.ts'
import { figureKey } from '../../src/run/sections/speed.ts'
import { formatFigure, nameFigure } from '../../src/speed/describe-speed.ts'
import { significant } from '../../src/stats/summary.ts'
import { rateOf } from '../../src/stats/worse.ts'
import { formatDuration, plural, shorten } from '../../src/text/format.ts'
import { formatScore } from '../facts.ts'
import {
  blocksOf,
  type Cell,
  type LineChart,
  note,
  type Page,
  type Section,
  section,
  type Table,
} from '../page/blocks.ts'
import { verdictOf } from '../page/verdict.ts'
import { changesByRun, speedChange, speedOf } from './changes.ts'
import { defectsOf, driftOf, imageOf, tallyOfDefect } from './measures.ts'

/** One thing that was measured, with a value for each run, oldest first. */
interface Measure {
  name: string
  values: (number | undefined)[]
  format(value: number): string
}

const MAX_LINES = 8
const NOT_MEASURED = '—'

/** The trend of each target among these runs, which come newest first. */
export function trendPage(records: readonly RunRecord[]): Page {
  const targets = [...groupBy(records, ({ target }) => target)]
  const nameOf = (target: string, title: string): string =>
    targets.length > 1 ? `${target}: ${title}` : title
  const dates = [records.at(-1), records[0]].map((record) => record?.startedAt.slice(0, 10))
  return {
    title: `History of ${targets.map(([target]) => target).join(', ')}`,
    subtitle: `${plural(records.length, 'run')}, ${[...new Set(dates)].join(' to ')}`,
    simulated: targets.flatMap(([target, own]) =>
      own.some(({ simulated }) => simulated) ? target : [],
    ),
    lead: blocksOf({
      type: 'list',
      items: targets.flatMap(([target, own]) => summarise(own).map((line) => nameOf(target, line))),
    }),
    sections: targets.flatMap(([target, own]) =>
      sectionsOf(own.toReversed()).map((one) => ({ ...one, title: nameOf(target, one.title) })),
    ),
  }
}

function summarise(newestFirst: [RunRecord, ...RunRecord[]]): string[] {
  const [latest] = newestFirst
  const keys = new Set(newestFirst.flatMap(({ speed = [] }) => speed.map(figureKey)))
  const overall = [...keys].flatMap((key) => {
    const figures = newestFirst.flatMap((record) => speedOf(record, key) ?? [])
    const [last, first] = [figures[0], figures.at(-1)]
    return (first && last && speedChange(first, last)) ?? []
  })
  const sinceFirst = describeSinceFirst(
    newestFirst.find(({ gate }) => gate?.sinceFirst)?.gate?.sinceFirst,
  )
  return [
    `The latest run, on ${imageOf(latest)}: ${verdictOf(latest).word}.`,
    sinceFirst ?? (overall.length > 0 ? `Over these runs, ${overall.slice(0, 3).join('; ')}.` : []),
  ].flat()
}

function sectionsOf(records: RunRecord[]): Section[] {
  const { scores, speeds, drift, defects } = measuresOf(records)
  const table = (measures: Measure[]): Table => ({
    type: 'table',
    head: ['run', ...measures.map(({ name }) => name)],
    rows:
      measures.length === 0
        ? []
        : records
            .map(({ id }, at) => [id, ...measures.map((measure) => cellOf(measure, at))])
            .toReversed(),
  })
  const changes = changesByRun(records).flatMap((sentences, at) => {
    const record = records[at] as RunRecord
    return sentences.map(
      (sentence) => `${record.id} (${shorten(imageOf(record), 60)}): ${sentence}.`,
    )
  })
  const relative = speeds.map((measure): Measure => {
    const first = measure.values.find(Boolean) ?? 1
    const values = measure.values.map((value) => value && (100 * value) / first)
    return { ...measure, values, format: (value) => `${Number(value.toFixed(1))}%` }
  })
  return [
    ...section('Runs', runsTable(records, scores), ...charts('Scores', records, scores, 100)),
    ...section('What changed, and when', { type: 'list', items: changes.toReversed() }),
    ...section(
      'Speed',
      ...charts('Speed, as a share of the first run that measured it', records, relative),
      table(speeds),
    ),
    ...section('Drift', ...charts('Token probabilities', records, drift), table(drift)),
    ...section(
      'Defect rates',
      ...charts('Replies with each defect', records, defects),
      table(defects),
      note(
        defects.length > 0
          ? 'A gate sends more requests where it suspects a defect, so these rates can be higher than your users would see.'
          : 'No reply had a defect.',
      ),
    ),
  ]
}

function measuresOf(records: RunRecord[]) {
  const measure = (
    name: string,
    read: (record: RunRecord) => number | undefined,
    format: Measure['format'],
  ): Measure => ({ name, values: records.map(read), format })
  const figures = firstOfEach(
    records.flatMap(({ speed = [] }) => speed),
    figureKey,
  )
  const kinds = new Set(records.flatMap((record) => [...defectsOf(record).bad.keys()]))
  const drift = measure('KL from the first baseline', driftOf, formatKl)
  return {
    scores: [...new Set(records.flatMap(({ suites }) => suites))].map((name) =>
      measure(
        name,
        ({ scores }) => scores.find(({ suite }) => suite === name)?.score ?? undefined,
        formatScore,
      ),
    ),
    speeds: figures.map((figure) =>
      measure(
        nameFigure(figure),
        (record) => speedOf(record, figureKey(figure))?.value,
        (value) => formatFigure(figure, value),
      ),
    ),
    drift: drift.values.some((value) => value !== undefined) ? [drift] : [],
    defects: [...kinds].map((kind) => {
      const percentOf = (record: RunRecord): number | undefined => {
        const tally = tallyOfDefect(record, kind)
        return tally && 100 * rateOf(tally)
      }
      return measure(kind, percentOf, (value) => `${significant(value, 2)}%`)
    }),
  }
}

function cellOf({ values, format }: Measure, at: number): string {
  const value = values[at]
  return value === undefined ? NOT_MEASURED : format(value)
}

function runsTable(records: RunRecord[], scores: Measure[]): Table {
  const rows = records.map((record, at): Cell[] => {
    const { word, tone } = verdictOf(record)
    const suites = scores.map((measure): Cell => {
      const isLost = record.gate?.regressions.some((id) => id.startsWith(`${measure.name}/`))
      const text = cellOf(measure, at)
      // A suite can regress in speed, probabilities or defects while every answer is right.
      const showsLoss = text !== formatScore(100) && text !== NOT_MEASURED
      return isLost ? { text: `✗ ${showsLoss ? text : 'regressed'}`, tone: 'fail' } : text
    })
    const image = shorten(imageOf(record), 60)
    return [record.id, { text: word, tone }, image, ...suites, formatDuration(record.durationMs)]
  })
  const head = ['run', 'verdict', 'image', ...scores.map(({ name }) => name), 'took']
  return { type: 'table', head, rows: rows.toReversed(), left: 3 }
}

/** As many as the lines need, each from zero to a round value above the highest. */
function charts(
  title: string,
  records: RunRecord[],
  measures: Measure[],
  most?: number,
): LineChart[] {
  const labellings = {
    Day: records.map(({ startedAt }) => startedAt.slice(5, 10)),
    Image: records.map(imageOf),
  }
  const [axis, steps] = Object.entries(labellings).find(
    ([, labels]) =>
      new Set(labels).size === labels.length && labels.every(({ length }) => length <= 9),
  ) ?? ['Run', records.map(({ id }) => id.slice(-6))]
  return [...groupBy(measures.entries(), ([at]) => Math.floor(at / MAX_LINES)).values()].map(
    (part) => {
      const shown = part.map(([, measure]) => measure)
      const top =
        most ??
        roundAbove(Math.max(...shown.flatMap(({ values }) => values.map((value) => value ?? 0))))
      return {
        type: 'lines',
        title: shown.length === 1 ? `${title} (${part[0][1].name})` : title,
        xTitle: `${axis}, oldest first. A shaded run regressed.`,
        steps,
        shaded: records.map((record) => verdictOf(record).tone === 'fail'),
        axis: [0, 1, 2, 3, 4].map((step) => part[0][1].format((step * top) / 4)),
        series: shown.map(({ name, values, format }) => ({
          name,
          values: values.map((value) => (value === undefined ? null : (100 * value) / top)),
          texts: values.map((value) => format(value ?? 0)),
        })),
      }
    },
  )
}

/** The top of an axis of four round steps. */
function roundAbove(value: number): number {
  const unit = 10 ** Math.floor(Math.log10(Math.max(value, 0.004) / 4))
  return 4 * unit * ([1, 2, 2.5, 3, 5, 10].find((step) => 4 * unit * step >= value) ?? 10)
}
