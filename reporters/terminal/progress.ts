import type { CaseResult } from '../../src/run/result.ts'
import { formatDuration } from '../../src/text/format.ts'
import { oneLine } from '../../src/text/printable.ts'
import { MARKS } from '../facts.ts'
import { createStyle, optionsFor, paint } from './style.ts'

interface ProgressOutput {
  write(text: string): void
  isTTY?: boolean
  columns?: number
}

export interface Progress {
  /** `simulated` goes beside the target's name, so that no line of a demo passes for a result. */
  start(target: string, total: number, simulated: boolean): void
  caseEnded(target: string, result: CaseResult): void
  /** A line about work other than a case, such as an experiment. */
  note(target: string, text: string): void
  stop(): void
}

interface Tally {
  total: number
  done: number
  startedAt: number
}

const CLEAR_LINE = '\r\u001B[2K'

/** One line for each case, or with `live` a single line that keeps itself up to date. */
export function createProgress(output: ProgressOutput, live: boolean): Progress {
  const style = createStyle(optionsFor(output))
  const tallies = new Map<string, Tally>()
  let ticker: NodeJS.Timeout | undefined

  function drawStatus(): void {
    const status = [...tallies]
      .map(([target, tally]) => `${target} ${tally.done}/${tally.total} · ${describeTime(tally)}`)
      .join('  |  ')
    output.write(CLEAR_LINE + style.colors.dim(status.slice(0, style.width - 1)))
  }

  function print(line: string): void {
    output.write(`${live ? CLEAR_LINE : ''}${line}\n`)
    if (live) drawStatus()
  }

  return {
    start(target, total, simulated) {
      tallies.set(target, { total, done: 0, startedAt: performance.now() })
      print(`${style.colors.bold(target)}${simulated ? ' (simulated)' : ''}: ${total} to run`)
      if (live) ticker ??= setInterval(drawStatus, 250).unref()
    },
    caseEnded(target, { id, outcome, cause, durationMs }) {
      const tally = tallies.get(target)
      if (!tally) return
      tally.done++
      if (live && outcome === 'pass') return
      const what = `${paint(outcome, MARKS[outcome], style)} ${id} ${cause ?? outcome} ${formatDuration(durationMs)}`
      const where = `[${target} ${tally.done}/${tally.total} · ${describeTime(tally)}]`
      print(live ? what : `${what} ${style.colors.dim(where)}`)
    },
    note: (target, text) => print(`${style.colors.dim(`${target}:`)} ${oneLine(text)}`),
    stop() {
      clearInterval(ticker)
      ticker = undefined
      if (live && tallies.size > 0) output.write(CLEAR_LINE)
      tallies.clear()
    },
  }
}

function describeTime({ total, done, startedAt }: Tally): string {
  const elapsed = performance.now() - startedAt
  const left = done > 0 && done < total ? (elapsed / done) * (total - done) : undefined
  return `${formatDuration(elapsed)} elapsed${left ? `, about ${formatDuration(left)} left` : ''}`
}
