import { createHash } from 'node:crypto'
import { basename } from 'node:path'
import { withoutNonce } from '../../src/client/cache-mode.ts'
import type { Message } from '../../src/client/types.ts'
import { digest } from '../../src/digest.ts'
import { InfraError, isUsageError, UsageError } from '../../src/errors.ts'
import type { ParquetColumns } from '../../src/files/parquet/read-parquet.ts'
import { perRun } from '../../src/memoize.ts'
import type { CaseSpec } from '../../src/run/case.ts'
import type { ModelTurn, PlanContext, Suite } from '../../src/run/suite.ts'
import { limitGarbage } from './limit-garbage.ts'
import { type Row, readRows } from './rows.ts'

/**
 * A dataset's hash once held the grader's version, and baselines keep those hashes. It never rises:
 * a new grader revises cases, while other data would make every gate inconclusive.
 */
export const HASHED_VERSION = 1

/** A prompt with what it is graded against. */
export interface GradedQuestion {
  messages: Message[]
  gold: string[]
}

export interface DatasetSuite<Outline> {
  /** Rises whenever the grader, or the prompt made from a row, changes. */
  version: number
  parquet?: ParquetColumns
  /** By default JSON Lines, and Parquet with those columns. */
  readRows?: typeof readRows
  /** Throws a `UsageError` for a bad row. The outline is all that stays in memory. */
  parse(
    value: unknown,
    row: Row,
    root: string,
  ): GradedQuestion & { outline: Outline; solution: string }
  planRows(entries: DatasetEntry<Outline>[], context: PlanContext): CaseSpec[]
  /** What runs when there is no `--dataset`. */
  withoutData: Suite
}

export interface DatasetEntry<Outline> {
  row: Row
  outline: Outline
  revision: string
  load(): Promise<GradedQuestion>
}

/** A suite that asks the rows of its `--dataset`. */
export function datasetSuite<Outline>(format: DatasetSuite<Outline>): Suite {
  const sourceOf = perRun(async (context: PlanContext) =>
    context.dataset.length > 0 ? scan(format, context) : format.withoutData,
  )
  return {
    async plan(context) {
      const specs = await (await sourceOf(context)).plan(context)
      // Only neighbours with one width overlap, so each length's cases stand together.
      return specs.sort((a, b) => (a.length ?? 0) - (b.length ?? 0))
    },
    describeData: async (context) => (await sourceOf(context)).describeData?.(context),
    createPlayer: async (context) => (await sourceOf(context)).createPlayer?.(context),
  }
}

/** Checks and hashes every row. It keeps their answers when the target is the built-in simulator. */
async function scan<Outline>(
  format: DatasetSuite<Outline>,
  { root, settings, dataset: paths }: PlanContext,
): Promise<Suite> {
  const entries: DatasetEntry<Outline>[] = []
  const hashes: string[] = []
  const solutions = new Map<string, ModelTurn>()
  for await (const { value, row } of (format.readRows ?? readRows)(paths, format.parquet)) {
    const { messages, gold, outline, solution } = format.parse(value, row, root)
    const prompt = fingerprint(messages)
    const revision = digest([format.version, prompt, gold])
    hashes.push(digest([HASHED_VERSION, prompt, gold]))
    entries.push({ row, outline, revision, load: loader(format, row, root, revision) })
    if (settings.simulator) solutions.set(prompt, { content: solution })
    limitGarbage()
  }
  if (entries.length === 0) throw new UsageError(`${paths[0]} has no rows. Check --dataset.`)
  const label = paths.map((path) => basename(path)).join(', ')
  return {
    plan: async (context) => format.planRows(entries, context),
    // Of the rows, not of the bytes: the same data saved another way still pairs.
    describeData: async () => ({ label, hash: digest(hashes) }),
    createPlayer: async () => (request) => solutions.get(fingerprint(request.messages)),
  }
}

function loader<Outline>(
  format: DatasetSuite<Outline>,
  row: Row,
  root: string,
  revision: string,
): () => Promise<GradedQuestion> {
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
