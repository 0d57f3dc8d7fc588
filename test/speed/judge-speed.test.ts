import { expect, it, vi } from 'vitest'
import { describeSmallChanges } from '../../src/speed/describe-speed.ts'
import { judgeSpeed, verdictOfSpeed } from '../../src/speed/judge-speed.ts'

// The samples are given, so that no clock decides a test.

const WHAT = { kind: 'decode', depth: 0, width: 8 }

async function judge(values, { past = [60, 61, 61, 61, 62], engine = {}, ms, ...seen } = {}) {
  const watch = async () => ({ hasOthers: false, machineLoad: 0, ...seen })
  const said = []
  const context = {
    server: { engine },
    settings: { baseline: 'baseline.json' },
    speed: [],
    uncovered: (what) => said.push(what),
    baseline: { speed: past ? [{ ...WHAT, value: 61, samples: past }] : [], regressed: vi.fn() },
  }
  let taken = 0
  const again = async () => ({ value: values[taken++ % values.length], ms })
  const figure = await judgeSpeed(
    context,
    { ...WHAT, samples: [await again()], again, looks: 5 },
    watch,
  )
  return { ...figure, said, taken, verdict: verdictOfSpeed(context, [figure]) }
}

it('fails a loss of over 20% that a second look confirms, with both figures', async () => {
  const { verdict, taken } = await judge([45])
  expect(verdict.finding).toBe(
    'decoding in a batch of 8 fell by 26%, from 61 tokens/s to 45 tokens/s',
  )
  expect(taken).toBe(6)
})

it('reports a smaller loss and a gain, and fails neither', async () => {
  const figures = [await judge([52]), await judge([80])]
  expect(figures.map(({ verdict }) => verdict)).toEqual([undefined, undefined])
  expect(describeSmallChanges(figures)).toEqual([
    'Slower, but within the limit: decoding in a batch of 8 fell by 15%, from 61 tokens/s to 52 tokens/s.',
    'Faster than the baseline: decoding in a batch of 8 rose by 31%, from 61 tokens/s to 80 tokens/s.',
  ])
})

it('takes one sample when nothing changed, and is cleared by one that is fast enough', async () => {
  expect(await judge([60])).toMatchObject({ change: 'same', taken: 1 })
  expect(await judge([20, 25, 30, 22, 59])).toMatchObject({ change: 'same', verdict: undefined })
})

it.each([
  [[30], { hasOthers: true }, 'the server was serving others'],
  [[30, 40, 20], { machineLoad: 0.9 }, 'this machine was busy'],
  [[30], { machineLoad: 0.9, engine: { mayRunOnCpu: true } }, 'this machine was busy'],
  [[30, 40, 20], { hasOthers: undefined }, 'as if the server were serving others'],
  [[30], { ms: 1e-6 }, 'much of its time was our own'],
  [[40], { past: [30, 45, 61, 75, 90] }, "the baseline's own figures vary as much"],
])('does not judge %j with %j', async (values, surroundings, why) => {
  const { change, said, verdict } = await judge(values, surroundings)
  expect([change, verdict]).toEqual(['unjudged', undefined])
  expect(said[0]).toContain(why)
})

it('fails a steady loss on a busy machine', async () => {
  expect((await judge([30, 29], { machineLoad: 0.9 })).change).toBe('regressed')
})

it('only keeps the figure when the baseline has no speeds', async () => {
  const { value, change, said } = await judge([30], { past: null })
  expect([value, change, said]).toEqual([
    30,
    undefined,
    ['speed, of which the baseline has no figures'],
  ])
})
