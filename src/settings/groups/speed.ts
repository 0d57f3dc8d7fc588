import { isRecord } from '../../json.ts'
import { decimal, field, integer, list, toggle, tokens } from '../fields.ts'
import { setting } from '../setting.ts'

type Limits = Record<string, number>

const limits = field<Limits, Limits | readonly string[] | string>(
  'a metric and a number, such as p99_ttft_ms=500',
  (value) => {
    const entries = isRecord(value)
      ? Object.entries(value)
      : [value]
          .flat()
          .flatMap((part) => String(part).split(/\s+|,(?=\s*[a-z])/i))
          .filter(Boolean)
          .map((pair) => pair.split(/=(.*)/))
    const read = entries.map(([name, limit]) => [name, decimal(0, 1e12).safeParse(limit).data])
    return read.every(([name, limit]) => name && limit !== undefined)
      ? Object.fromEntries(read)
      : undefined
  },
)

export const speed = {
  perf: setting(toggle().default(false), {
    description: 'Also run the serving benchmark, after the other suites.',
  }),
  perfOnly: setting(toggle().default(false), {
    description: 'Run the serving benchmark and nothing else.',
  }),
  pp: setting(list(tokens()).default([2048]), {
    value: 'N...',
    description: 'Prompt sizes to time, in tokens.',
  }),
  tg: setting(list(tokens()).default([128]), {
    value: 'N...',
    description: 'Output sizes to time, in tokens.',
  }),
  depth: setting(list(tokens(0)).default([0]), {
    value: 'N...',
    description: 'Tokens of earlier conversation to put before each timed prompt.',
  }),
  concurrency: setting(list(integer(1, 4096)).optional(), {
    value: 'N...',
    description: 'Timed requests in flight at once. By default 1, or any number at a request rate.',
  }),
  requestRate: setting(list(decimal(0.001, 10_000)).optional(), {
    value: 'R...',
    description: 'Timed requests a second, arriving at random. By default as fast as slots free.',
  }),
  numPrompts: setting(integer(1, 100_000).optional(), {
    value: 'N',
    description: 'Timed requests in a case. By default 3 for each slot, and at least 5.',
    shapesCases: true,
  }),
  perfCache: setting(toggle().default(false), {
    description: 'Let timed requests find the depth, or your own prompts, in the prefix cache.',
    shapesCases: true,
  }),
  perfMax: setting(limits.optional(), {
    value: 'METRIC=N...',
    description: 'Fail a timed case whose metric is over this, as in p99_ttft_ms=500.',
    shapesCases: true,
  }),
  perfMin: setting(limits.optional(), {
    value: 'METRIC=N...',
    description: 'Fail a timed case whose metric is under this, as in output_throughput=100.',
    shapesCases: true,
  }),
}
