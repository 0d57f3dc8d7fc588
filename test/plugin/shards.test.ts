import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { readTranscript } from '../../src/run/stored-run.ts'
import { config, createProject } from '../support/project.ts'
import { run } from '../support/run.ts'
import { isCompletion, proxy, simulator } from '../support/servers.ts'

const ownTest = (name) => `import { test } from 'vitest'\ntest('${name}', () => {})`
const essence = ({ status, score, gate, missing, cases, reruns }) => ({
  ...{ status, score, gate, missing },
  results: [...cases, ...reruns].map(({ id, outcome, promptTokens }) => [
    id,
    outcome,
    promptTokens,
  ]),
})

it("merges shards into one machine's record and verdict, and shards the user's tests", {
  tags: 'slow',
}, async () => {
  const project = createProject({ 'a.test.ts': ownTest('own a'), 'b.test.ts': ownTest('own b') })
  const baseline = join(project.dir, 'baseline.json')
  const target = { simulator: true, scenarios: ['TC-01', 'TC-10', 'TC-11'], baseline }
  await run({ ...target, update: true, trials: 2 })
  const leaking = { ...target, fault: ['leak'] }
  project.write('vitest.config.ts', config({ targets: { gpu: { ...leaking, json: true } } }))

  for (const index of [1, 2]) {
    const blob = [`--shard=${index}/2`, '--reporter=blob', `--outputFile=blobs/${index}.json`]
    expect((await project.vitest(['run', ...blob])).code).toBe(index === 1 ? 1 : 0)
  }
  rmSync(join(project.dir, '.tool-eval'), { recursive: true })
  const merge = () => project.vitest(['run', '--merge-reports=blobs', '--reporter=verbose'])
  const { code, record, stdout } = await merge()
  expect(essence(record)).toEqual(essence(await run(leaking)))
  expect(code).toBe(1)
  expect(stdout).toMatch(/Tests +1 failed \| 4 passed \(5\)/)
  const folder = join(project.dir, project.runs()[0])
  expect(readTranscript(folder, record.cases[2]).case).toBe('tool-calls/TC-11#1')

  rmSync(join(project.dir, 'blobs/1.json'))
  const partial = await merge()
  expect(partial.record).toMatchObject({
    missing: ['tool-calls/TC-01#1', 'tool-calls/TC-10#1'],
    gate: {
      verdict: 'inconclusive',
      reasons: expect.arrayContaining(['Shard 1 of 2 is missing.']),
    },
  })
  expect(partial.code).toBe(3)
})

it('records with -u, side by side on two servers and never two at once on one', {
  tags: 'slow',
}, async () => {
  const upstream = await simulator()
  const order = []
  let meet
  const met = new Promise((resolve) => {
    meet = resolve
  })
  // Neither server answers until both have a request, so the run ends only if they overlap.
  const waiting = new Set()
  const serving = (name) =>
    proxy(upstream, async (request) => {
      if (!isCompletion(request)) return false
      if (name === 'shared') order.push(request.headers['x-target'])
      if (waiting.add(name).size === 2) meet()
      await met
      return false
    })
  const [shared, other] = [await serving('shared'), await serving('other')]
  const target = (name, baseUrl) => [
    name,
    { baseUrl, header: { 'x-target': name }, baseline: `baselines/${name}.json` },
  ]
  const targets = Object.fromEntries([
    target('one', shared.baseUrl),
    target('two', `${shared.origin}/v1/`),
    target('three', other.baseUrl),
  ])
  const defaults = { scenarios: ['TC-10'], noWarmup: true }
  const project = createProject({ 'vitest.config.ts': config({ targets, defaults }) })

  // -u alone is meant for the user's own snapshots.
  const unnamed = await project.vitest(['run', '-u'])
  expect(unnamed.output).toContain('To record it, add --project three.')
  expect([order, existsSync(join(project.dir, 'baselines'))]).toEqual([[], false])

  const named = Object.keys(targets).flatMap((name) => ['--project', name])
  expect((await project.vitest(['run', '-u', '--maxWorkers=8', ...named])).code).toBe(0)
  expect(order.join(' ')).toMatch(/^(one ){3}(two ?){3}$/)
  expect(existsSync(join(project.dir, 'baselines/three.json'))).toBe(true)
})
