import { afterAll, beforeAll, expect, it } from 'vitest'
import { createProject } from '../support/project.ts'
import { startLlamaServer } from './llama-server.ts'

let server

beforeAll(async () => {
  // conda-forge's build converts half floats in software, so attention is faster without them.
  server = await startLlamaServer({ args: ['-fa', 'off', '-ctk', 'f32', '-ctv', 'f32'] })
})
afterAll(() => server?.stop())

/** The server's own count of the prompt tokens that it had to compute. */
async function prefilled() {
  const metrics = await (await fetch(`${server.origin}/metrics`)).text()
  return Number(/^llamacpp:prompt_tokens_total (\S+)/m.exec(metrics)[1])
}

async function runAgainstServer(line) {
  const before = await prefilled()
  const args = ['--base-url', server.origin, '--no-warmup', '--json', ...line.split(' ')]
  const { record, stderr } = await createProject().cli(args)
  console.log(stderr.split('\n').slice(-24).join('\n'))
  return { record, prefilled: (await prefilled()) - before }
}

it('scores the core 15 on a real model, with the token counts of the server itself', async () => {
  const { record, prefilled } = await runAgainstServer('--short --max-tokens 40 --max-turns 2')
  expect(record).toMatchObject({
    status: 'complete',
    simulated: false,
    server: { engine: 'llama.cpp', contextSize: 8192, version: expect.any(String) },
    scores: [{ scored: 15 }],
  })
  expect(record.cache.promptTokens - record.cache.cachedTokens).toBe(prefilled)
})

it('meets each level within 1% by a real tokenizer, and pays for the filler about once', async () => {
  const { record, prefilled } = await runAgainstServer(
    '--scenarios TC-01 TC-10 TC-11 --max-tokens 12 --max-turns 1 --context-pressure-sweep 0.25-0.45 --sweep-steps 3',
  )
  expect(record.scores).toMatchObject([{ scored: 9 }])
  for (const { pressure, promptTokens } of record.cases) {
    expect(Math.abs(promptTokens / (pressure * 6144) - 1)).toBeLessThan(0.01)
  }
  expect(record.cache.promptTokens - record.cache.cachedTokens).toBe(prefilled)
  expect(prefilled).toBeLessThan(1.2 * 0.45 * 6144)
})

it('reuses nothing under --cache cold', async () => {
  const { record, prefilled } = await runAgainstServer(
    '--scenarios TC-10 --max-tokens 8 --cache cold',
  )
  expect(record.cache).toEqual({ mode: 'cold', promptTokens: prefilled, cachedTokens: 0 })
})
