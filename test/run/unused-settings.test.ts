import { expect, it } from 'vitest'
import { run } from '../support/run.ts'

const one = { simulator: true, scenarios: 'TC-01' }

it.each([{ perfMax: 'p99_ttft_ms=0' }, { perfMin: 'output_throughput=1e9' }])(
  'refuses the limit %o when nothing would check it',
  async (limit) => {
    await expect(run({ ...one, ...limit })).rejects.toThrow(/no selected suite .* Add --perf, or/)
  },
)

it.each([
  [{ ...one, soakFile: 'log.jsonl' }, /--soak-file is not used.*Add stability to --suites/],
  [{ ...one, dataset: 'rows.jsonl' }, /--dataset is not used.*bfcl or/],
  [{ ...one, lengths: '4k' }, /--lengths is not used/],
  [{ ...one, pp: 512 }, /--pp is not used.*Add --perf/],
  [
    { simulator: true, suites: 'mrcr', lengths: '4k', limit: 1, contextPressure: 0.5 },
    /--context-pressure is not used.*tool-calls/,
  ],
  [{ simulator: true, suites: 'docvqa', limit: 1, dataset: 'ruler=x' }, /ruler=… is not used/],
])('warns of an unused input in %o', async (flags, warning) => {
  expect((await run(flags)).warnings).toEqual([expect.stringMatching(warning)])
})
