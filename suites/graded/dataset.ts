import { createHash } from 'node:crypto'
import { basename } from 'node:path'
import { withoutNonce } from '../../src/client/cache-mode.ts'
import type { Message } from '../../src/client/types.ts'
import { digest } from '../../src/digest.ts'
import { InfraError, isUsageError, UsageError } from '../../src/errors.ts'
import type { ParquetColumns } from '../../src/files/parquet/read-parquet.ts'
import { perRun } from '../../src/memoize.ts'
import { datasetPaths } from '../../src/run/dataset-path.ts'
import type { Dataset, PlanContext, Player } from '../../src/run/suite.ts'
import { limitGarbage } from './limit-garbage.ts'
import { type Row, readRows } from './rows.ts'

/**
 * A dataset's hash once held the grader's version, and baselines keep those hashes. It never rises:
 * a new grader revises cases, while other data would make every gate inconclusive.
 */
export const HASHED_VERSION = 1

/** A prompt with what it is graded against. */
export interface Question {
  messages: Message[]
  gold: string[]
}

/** How a suite reads its rows. */
export interface RowFormat<Outline> {
  suite: string
  /** Rises whenever the grader, or the prompt made from a row, changes. */
  version: number
  parquet?: ParquetColumns
  /** By default JSON Lines, and Parquet with those columns. */
  readRows?: typeof readRows
  /** Throws a `UsageError` for a bad row. The outline is all that stays in memory. */
  parse(value: unknown, row: Row, root: string): Question & { outline: Outline; solution: string }
}

export interface Entry<Outline> {
  row: Row
  outline: Outline
  revision: string
  load(): Promise<Question>
}

export interface ScannedDataset<Outline> extends Dataset {
  entries: Entry<Outline>[]
  /** Knows each row's answer, when the target is the built-in simulator. */
  play: Player
}

/** Checks and hashes every row of a suite's `--dataset`, once. `undefined` when there is none. */
export function datasetScanner<Outline>(
  format: RowFormat<Outline>,
): (context: PlanContext) => Promise<ScannedDataset<Outline> | undefined> {
  return perRun(async (context: PlanContext): Promise<ScannedDataset<Outline> | undefined> => {
    const paths = datasetPaths(format.suite, context)
    if (paths.length === 0) return undefined
    const entries: Entry<Outline>[] = []
    const hashes: string[] = []
    const solutions = new Map<string, string>()
    for await (const { value, row } of (format.readRows ?? readRows)(paths, format.parquet)) {
      const { messages, gold, outline, solution } = format.parse(value, row, context.root)
      const prompt = fingerprint(messages)
      const revision = digest([format.version, prompt, gold])
      hashes.push(digest([HASHED_VERSION, prompt, gold]))
      entries.push({ row, outline, revision, load: loader(format, row, context.root, revision) })
      if (context.settings.simulator) solutions.set(prompt, solution)
      limitGarbage()
    }
    if (entries.length === 0) throw new UsageError(`${paths[0]} has no rows. Check --dataset.`)
    return {
      entries,
      label: paths.map((path) => basename(path)).join(', '),
      // Of the rows, not of the bytes: the same data saved another way still pairs.
      hash: digest(hashes),
      play({ messages }) {
        const content = solutions.get(fingerprint(messages))
        return content === undefined ? undefined : { content }
      },
    }
  })
}

function loader<Outline>(
  format: RowFormat<Outline>,
  row: Row,
  root: string,
  revision: string,
): () => Promise<Question> {
  return async () => {
    try {
      const { messages, gold } = format.parse(await row.read(), row, root)
      if (digest([format.version, fingerprint(messages), gold]) === revision) {
        return { messages, gold }
      }
    } catch (error) {
      if (!isUsageError(error)) throw error
    }
    throw new InfraError('harness-error', `${row.where} changed during the run. Run it again.`)
  }
}

function fingerprint(messages: readonly Message[]): string {
  const hash = createHash('sha256')
  for (const { role, content } of messages) {
    const parts =
      typeof content === 'string'
        ? [content]
        : content.map((part) => (part.type === 'text' ? part.text : part.url))
    hash.update(`\0${role}\0`)
    for (const part of parts) hash.update(withoutNonce(part))
  }
  return hash.digest('hex')
}
