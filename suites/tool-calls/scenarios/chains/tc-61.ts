import { expect } from 'vitest'
import { defineScenario, forFullCredit, mentioning } from '../../../../src/index.ts'
import { expectLookedUp, holds } from '../../checks.ts'
import { pickProject } from '../../worlds/names.ts'
import { createPlatform, getJob, operationsTools, startExport } from '../../worlds/operations.ts'
import { notFound } from '../../worlds/tool-set.ts'

export default defineScenario({
  id: 'TC-61',
  title: 'polls a pending job until it ends',
  category: 'C',
  setup: (random) => ({
    ...createPlatform(random),
    table: `${pickProject(random).toLowerCase()}_${random.pick(['orders', 'visits', 'payments'])}`,
    job_id: random.id('job'),
    rows: random.int(10_000, 90_000),
    states: ['running'],
  }),
  tools: (world) =>
    operationsTools(
      world,
      startExport.returns(({ table }) =>
        holds(table, world.table) ? { job_id: world.job_id, state: 'queued' } : notFound(table),
      ),
      getJob.returns(({ job_id }) => {
        if (job_id !== world.job_id) return notFound(job_id)
        const state = world.states.shift()
        return state ? { state, rows: null } : { state: 'finished', rows: world.rows }
      }),
    ),
  user: ({ table }) =>
    `Export the table ${table}, wait until the job finishes, and tell me how many rows it wrote.`,
  check(trace, { table, job_id, rows }) {
    expect(trace).toHaveCalledTool(startExport, { table: mentioning(table) })
    expectLookedUp(trace, job_id, rows)
    forFullCredit(() => expect(trace).toHaveAnswered(rows))
  },
  solution: ({ table, job_id, rows }) => [
    startExport.call({ table }),
    getJob.call({ job_id }),
    getJob.call({ job_id }),
    `It wrote ${rows} rows.`,
  ],
})
