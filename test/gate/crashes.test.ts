import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { renderReport } from '../../reporters/index.ts'
import { findingsOf } from '../../reporters/page/group-findings.ts'
import { readEvidence } from '../../src/run/evidence-files.ts'
import { exitCodeOf } from '../../src/run/exit-code.ts'
import { ask, jsonLines } from '../support/agent-log.ts'
import { forward, refuse } from '../support/changing-server.ts'
import { createProject } from '../support/project.ts'
import { runIn } from '../support/run.ts'
import { isCompletion, proxy, simulator } from '../support/servers.ts'

const scenarios = ['TC-01', 'TC-02', 'TC-10', 'TC-11', 'TC-12']
const CULPRIT = 'tool-calls/TC-02#1'
const isTrigger = ({ body }) => /stock|share|price/i.test(body.messages.at(-1).content)
const DEATHS = {
  drops: (_, response) => response.destroy(),
  'answers only 500': refuse(500, 'EngineCore died'),
  hangs: () => {},
}

/** A server that `kills(request)` brings down until `revive`, or a GET of /restart, brings it back. */
async function mortalServer(die = DEATHS['answers only 500']) {
  const sound = await simulator()
  const state = { kills: (_) => false, answersFirst: false, isDead: false, whileDead: 0 }
  const { baseUrl, origin } = await proxy(sound, async (request, response) => {
    if (request.path === '/restart') {
      state.isDead = false
      return Boolean(response.end())
    }
    if (!isCompletion(request)) return false
    const isLast = !state.isDead && state.kills(request)
    if (!state.isDead && !isLast) return false
    state.isDead = true
    state.whileDead++
    await (isLast && state.answersFirst ? forward(sound) : die)(request, response)
    return true
  })
  const { dir } = createProject({}, { bare: true })
  const flags = { baseUrl, scenarios, timeout: die === DEATHS.hangs ? 1 : undefined }
  const run = (more = {}) => runIn(dir, { ...flags, ...more })
  const resume = (more = {}) => {
    state.isDead = false
    return run({ resume: true, ...more })
  }
  return { state, run, resume, origin }
}

describe('an engine that one kind of request kills', () => {
  it.each(Object.keys(DEATHS))(
    'and that then %s has regressed at its second death',
    { tags: 'slow' },
    async (death) => {
      const { state, run, resume } = await mortalServer(DEATHS[death])
      state.kills = isTrigger
      const first = await run()
      expect(exitCodeOf(first)).toBe(3)
      expect(renderReport(first)).toMatch(/stopped answering\. In flight: [^.]*TC-02#1.*--resume/)

      const second = await resume()
      expect(exitCodeOf(second)).toBe(1)
      const [finding, ...others] = findingsOf(second)
      expect([finding.lead.id, finding.lead.cause, others]).toEqual([CULPRIT, 'server-crash', []])
      const { requests } = readEvidence(second.folder, finding.lead.requests)
      const bodies = requests.map(({ body }) => ({ body: JSON.parse(body) }))
      expect(bodies.map(isTrigger)).toEqual([true, false])

      // The culprit is not sent a third time, and stays what it was shown to be.
      expect(exitCodeOf(await resume())).toBe(1)
      expect(state.isDead).toBe(false)
    },
  )
})

it('blames a request that was answered before the engine died, under any gate', {
  tags: 'slow',
}, async () => {
  const { state, run, resume } = await mortalServer()
  const gate = { baseline: 'b.json', scenarios: ['TC-10', 'TC-11'], parallel: 1 }
  await run({ ...gate, update: true, trials: 2 })
  const kept = (await run(gate)).cases[0].promptTokens
  let sent = 0
  let culprit = ''
  state.answersFirst = true
  state.kills = ({ raw }) => {
    if (++sent === 2) culprit = raw
    return raw === culprit
  }
  expect((await run(gate)).gate.verdict).toBe('inconclusive')
  const { gate: judged, cases } = await resume(gate)
  expect(judged).toMatchObject({ verdict: 'regressed', regressions: ['tool-calls/TC-10#1'] })
  expect(cases[0].promptTokens).toBe(kept)
})

it('finds the culprit in one run when it can restart the server, and leaves that running', {
  tags: 'slow',
}, async () => {
  const { state, run, origin } = await mortalServer()
  state.kills = isTrigger
  const record = await run({ minScore: 1, restartCommand: `node -e "fetch('${origin}/restart')"` })
  expect(record.gate.verdict).toBe('regressed')
  expect(record.outages.map(({ crash }) => crash?.cases)).toEqual([undefined, [CULPRIT]])
  expect(state.isDead).toBe(false)
})

it('ends quickly on an outage, never exits 1 for it, and passes once it is over', {
  tags: 'slow',
}, async () => {
  const { state, run, resume } = await mortalServer()
  const all = { scenarios: undefined, short: true }
  let sent = 0
  state.kills = () => ++sent === 4
  expect(exitCodeOf(await run(all))).toBe(3)
  expect(state.whileDead).toBeLessThan(40)
  await expect(run({ ...all, resume: true })).rejects.toThrow('HTTP 500')
  const record = await resume(all)
  expect(exitCodeOf(record)).toBe(0)
  expect(record.warnings.join()).toContain('not when the same requests were sent again')
})

it('names a strict tool under "auto" as what kills the simulator', { tags: 'slow' }, async () => {
  const { dir } = createProject({}, { bare: true })
  const cases = ['agents/pi/loop', 'agents/pi/strict-tool']
  const flags = { simulator: true, contextSize: 65_536, cases, fault: ['dies-500=strict-tool'] }
  expect(exitCodeOf(await runIn(dir, flags))).toBe(3)
  const [{ lead, conclusion }] = findingsOf(await runIn(dir, { ...flags, resume: true }))
  expect([lead.id, lead.cause]).toEqual(['agents/pi/strict-tool#1', 'server-crash'])
  expect(conclusion).toMatch(/dies after the first request with .*function\.strict: true/)
})

describe('a request that the baseline had answered', () => {
  async function gateRefusing(selection, refuses) {
    const { dir } = createProject(
      { 'log.jsonl': jsonLines([ask('walrus'), ask('seal')]) },
      { bare: true },
    )
    let isUpgraded = false
    const { baseUrl } = await proxy(await simulator(), (request, response) => {
      const status = isUpgraded && isCompletion(request) && refuses(request)
      if (status) refuse(status, 'not supported')(request, response)
      return Boolean(status)
    })
    const flags = { ...selection, baseUrl, baseline: 'b.json' }
    await runIn(dir, { ...flags, update: true, trials: 2 })
    const recorded = readFileSync(join(dir, 'b.json'), 'utf8')
    expect(recorded).toContain('"scores": [1')
    isUpgraded = true
    return runIn(dir, flags)
  }

  it.each([
    [400, { suites: ['replay'], replay: ['log.jsonl'] }, ({ raw }) => raw.includes('seal')],
    [500, { scenarios }, isTrigger],
  ])(
    'has regressed when it now gets HTTP %i while others are served',
    async (status, selection, is) => {
      const record = await gateRefusing(selection, (request) => is(request) && status)
      expect(record.gate.verdict).toBe('regressed')
      expect(record.gate.regressions).toHaveLength(1)
      expect(record.gate.reasons.join()).not.toContain('could not be measured')
      expect(findingsOf(record)[0].conclusion).toContain(`Refused with HTTP ${status}`)
    },
  )

  it.each([2, 3])(
    'has not when every request number %i fails, whatever it holds',
    async (period) => {
      let sent = 0
      const selection = { scenarios, parallel: 1 }
      const record = await gateRefusing(selection, () => ++sent % period === 0 && 500)
      expect(record.gate.verdict).toBe('inconclusive')
    },
  )
})
