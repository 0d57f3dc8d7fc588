import type { CaseSpec } from '../../src/run/case.ts'
import type { Dataset, PlanContext, Player, Suite } from '../../src/run/suite.ts'
import { datasetScanner, type Entry, type RowFormat } from './dataset.ts'

export interface GradedSuite<Outline> {
  format: RowFormat<Outline>
  planRows(entries: Entry<Outline>[], context: PlanContext): CaseSpec[]
  /** What runs when there is no `--dataset`. */
  generated: {
    plan(context: PlanContext): Promise<CaseSpec[]>
    describe(context: PlanContext): Promise<Dataset>
    createPlayer(context: PlanContext): Promise<Player>
  }
}

/** A suite that asks a dataset's rows, or else questions of its own making. */
export function gradedSuite<Outline>({ format, planRows, generated }: GradedSuite<Outline>): Suite {
  const scan = datasetScanner(format)
  return {
    async plan(context) {
      const data = await scan(context)
      const specs = data ? planRows(data.entries, context) : await generated.plan(context)
      // Only neighbours with one concurrency overlap, so each length's cases stand together.
      return specs.sort((a, b) => (a.length ?? 0) - (b.length ?? 0))
    },
    async describeData(context) {
      const { label, hash } = (await scan(context)) ?? (await generated.describe(context))
      return { label, hash }
    },
    createPlayer: async (context) => (await scan(context))?.play ?? generated.createPlayer(context),
  }
}
