import { registerBuiltIns } from '../../suites/index.ts'
import { messageOf } from '../errors.ts'
import type { Observation } from '../isolate/laboratory.ts'
import { runCase } from '../run/run-case.ts'
import { connect } from '../server/connect.ts'
import type { FreshAnswer, FreshJob } from './fresh-process.ts'
import { planTarget } from './plan-target.ts'

// The program that `freshProcessFor` starts. It takes one job, answers and exits.

async function work({ settings, root, baseUrl, cache }: FreshJob): Promise<Observation> {
  const plan = await planTarget({ settings, root })
  const server = await connect({ settings, baseUrl, needsTools: false })
  const { signal } = new AbortController()
  const environment = { server, settings, signal, cache, attach: (name: string) => name }
  let last: Observation | undefined
  for (const testCase of plan.cases) last = (await runCase(testCase, environment)).result
  return last as Observation
}

registerBuiltIns()
process.once('disconnect', () => process.exit())
process.once('message', async (job: FreshJob) => {
  const answer: FreshAnswer = await work(job).then(
    (last) => ({ last }),
    (error: unknown) => ({ problem: messageOf(error) }),
  )
  process.send?.(answer, () => process.exit())
})
