import type { CaseResult } from '../../src/run/result.ts'
import { formatDuration, shorten } from '../../src/text/format.ts'
import { oneLine } from '../../src/text/printable.ts'
import { describeOutcomes, MARKS } from '../facts.ts'
import { createStyle, optionsFor, paint } from './style.ts'

interface ProgressOutput {
  write(text: string): void
  isTTY?: boolean
  columns?: number
}

export interface Progress {
  /** `simulated` goes beside the target's name, so that no line of a demo passes for a result. */
  start(target: string, total: number, simulated: boolean): void
  /** The cases start now, and should take this long. */
  expect(target: string, seconds: number, text: string): void
  caseEnded(target: string, result: CaseResult): void
  /** Work other than a case, such as a rerun or an experiment. Only the status shows it. */
  busy(target: string, text: string): void
  /** A line that stays. */
  note(target: string, text: string): void
  stop(): void
}

interface TargetProgress {
  total: number
  results: CaseResult[]
  startedAt: number
  expectedEnd?: number
  /** The causes that have had their line. */
  causes: Set<string>
  activity?: string
}

const MAX_CAUSES = 3
const CLEAR_LINE = '\r\u001B[2K'
/** In a log, the status comes ever more rarely, but before a CI system takes the job for dead. */
const [MIN_QUIET_MS, MAX_QUIET_MS] = [10_000, 300_000]

/** The first case of the first few causes, and a status: with `live` one line that keeps itself up to date. */
export function createProgress(output: ProgressOutput, live: boolean): Progress {
  const style = createStyle(optionsFor(output))
  const tallies = new Map<string, TargetProgress>()
  let ticker: NodeJS.Timeout | undefined

  function drawStatus(): void {
    const status = [...tallies]
      .map(([target, tally]) => `${target} ${describeProgress(tally)}`)
      .join('  |  ')
    const { dim } = style.colors
    output.write(live ? CLEAR_LINE + dim(status.slice(0, style.width - 1)) : `${dim(status)}\n`)
  }

  function tick(elapsed: number): void {
    const quiet = live ? 250 : Math.min(MAX_QUIET_MS, Math.max(MIN_QUIET_MS, elapsed))
    ticker = setTimeout(() => {
      drawStatus()
      tick(elapsed + quiet)
    }, quiet).unref()
  }

  function print(line: string): void {
    output.write(`${live ? CLEAR_LINE : ''}${line}\n`)
    if (live) drawStatus()
  }

  return {
    start(target, total, simulated) {
      tallies.set(target, { total, results: [], startedAt: performance.now(), causes: new Set() })
      print(`${style.colors.bold(target)}${simulated ? ' (simulated)' : ''}: ${total} to run`)
      if (!ticker) tick(0)
    },
    expect(target, seconds, text) {
      const tally = tallies.get(target)
      if (tally) tally.expectedEnd = performance.now() + seconds * 1000
      print(`${style.colors.dim(`${target}:`)} this will take ${oneLine(text)}`)
    },
    caseEnded(target, result) {
      const tally = tallies.get(target)
      if (!tally) return
      tally.results.push(result)
      tally.activity = undefined
      const { id, outcome, cause } = result
      const { causes } = tally
      if (!cause || causes.has(cause) || causes.size === MAX_CAUSES) return
      causes.add(cause)
      print(
        `${paint(outcome, MARKS[outcome], style)} ${id} ${cause} ${style.colors.dim(`[${target}]`)}`,
      )
    },
    busy(target, text) {
      const tally = tallies.get(target)
      if (tally) tally.activity = shorten(oneLine(text), 120)
    },
    note: (target, text) => print(`${style.colors.dim(`${target}:`)} ${oneLine(text)}`),
    stop() {
      clearTimeout(ticker)
      ticker = undefined
      if (live && tallies.size > 0) output.write(CLEAR_LINE)
      tallies.clear()
    },
  }
}

function describeProgress({
  total,
  results,
  startedAt,
  expectedEnd = 0,
  activity,
}: TargetProgress): string {
  const elapsed = performance.now() - startedAt
  const done = results.length
  // Cases differ a hundredfold in length, so their count is only the last resort.
  const byCount = done > 0 && done < total ? (elapsed / done) * (total - done) : undefined
  const left = done < total && (Math.max(0, expectedEnd - performance.now()) || byCount)
  return [
    `${done}/${total}`,
    describeOutcomes(results),
    `${formatDuration(elapsed)} elapsed${left ? `, about ${formatDuration(left)} left` : ''}`,
    activity,
  ]
    .filter(Boolean)
    .join(' · ')
}
