import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { readJournal } from '../../../src/run/journal.ts'
import { shellCommand } from '../../../src/text/shell.ts'
import { createProject } from '../../support/project.ts'
import { run } from '../../support/run.ts'
import { json, serve } from '../../support/servers.ts'
import { warehouse } from './support.ts'

/** A faulty simulator at a lasting address, and the command that replaces it with a new one. */
async function restartable(fault) {
  let server = await warehouse({ faults: [fault] })
  const { baseUrl } = server
  const { origin } = await serve(async (_request, response) => {
    await server.close()
    server = await warehouse({ faults: [fault], port: Number(new URL(baseUrl).port) })
    json(response, {})
  })
  return { baseUrl, restartCommand: shellCommand([process.execPath, '-e', `fetch('${origin}')`]) }
}

describe('isolating what the stability suite found', () => {
  it("bisects a soak down to the one request of the user's that breaks the server", {
    tags: 'slow',
  }, async () => {
    const lines = ['Hi.', 'Pull the TRIGGER.', 'Bye.'].map((content) =>
      JSON.stringify({ messages: [{ role: 'user', content }] }),
    )
    const { dir } = createProject({ 'own.jsonl': lines.join('\n') }, { bare: true })
    const { diagnoses } = await run({
      ...(await restartable('nan-after-text')),
      soakFile: join(dir, 'own.jsonl'),
      contextSize: 2048,
      repeatAndIsolate: true,
      cases: 'canary-0 own-1 soak-1 own-2 soak-2 own-3 canary-1'
        .split(' ')
        .map((id) => `stability/${id}`),
    })
    expect(diagnoses[0]).toMatchObject({ verdict: 'stuck', culprits: ['stability/own-2#1'] })
  })

  it('calls a server stuck whose fault only the canary can see', async () => {
    const { diagnoses } = await run({
      simulator: true,
      fault: ['leak-after=15'],
      repeatAndIsolate: true,
      cases: ['canary-0', 'soak-1', 'soak-2', 'canary-1'].map((id) => `stability/${id}`),
    })
    expect(diagnoses).toMatchObject([{ verdict: 'stuck', firstBad: 'stability/canary-1#1' }])
  })

  it('puts a failure of the warm cache case down to the cache, and states the cost', {
    tags: 'slow',
  }, async () => {
    const cases = ['stability/canary-0', 'stability/warm-cache']
    const flags = { simulator: true, fault: ['mtp-cache'], contextSize: 8192, cases }
    const {
      folder,
      diagnoses,
      cases: [, { totals }],
    } = await run({ ...flags, repeatAndIsolate: true })
    expect(diagnoses).toMatchObject([{ case: 'stability/warm-cache#1', verdict: 'cache' }])
    const { text } = readJournal(folder).find(({ text }) => text?.includes('expect about'))
    const stated = Number(/about ([\d,]+)/.exec(text)[1].replaceAll(',', ''))
    expect(stated / (totals.promptTokens - totals.cachedTokens)).toBeCloseTo(2, 0)
  })

  it('checks it once and warm, when a cheaper case has shown that the cache causes its defect', async () => {
    const { diagnoses } = await run({
      simulator: true,
      fault: ['mtp-cache'],
      contextSize: 8192,
      repeatAndIsolate: true,
      cases: ['stability/canary-0', 'coding/edit-tabs', 'stability/warm-cache'],
    })
    expect(diagnoses[1]).toMatchObject({
      case: 'stability/warm-cache#1',
      verdict: 'cache',
      sharedWith: 'coding/edit-tabs#1',
      experiments: [{ name: 'alone, warm cache', outcomes: ['fail'] }],
    })
  })
})
