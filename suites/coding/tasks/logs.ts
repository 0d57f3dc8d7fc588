import type { Random } from '../../../src/random.ts'
import { ensure } from '../../tool-calls/checks.ts'
import { asJson, expectLastValues } from '../end-state.ts'
import { DONE, editsOf } from '../solve.ts'
import type { CodingTask } from '../task.ts'
import { read, shell } from '../tools.ts'
import { constant, hexOf, namesOf } from '../world/names.ts'
import { joinLines, type Workspace } from '../world/workspace.ts'
import { oneFile } from './exact-edits.ts'

const CHECKS = ['parses input', 'rejects errors', 'retries a failed call', 'closes cleanly']
const LIMITS = 'config/limits.env'

function passingLines(random: Random, names: string[], count: number): string[] {
  return Array.from(
    { length: count },
    () => `ok ${random.pick(names)} ${random.pick(CHECKS)} ${random.int(2, 99)}ms`,
  )
}

function limitsOf(random: Random, count: number) {
  return namesOf(random, count).map((name) => {
    const value = random.int(100, 499)
    return { name, value, wanted: value + random.int(13, 480) }
  })
}

type Limit = ReturnType<typeof limitsOf>[number]

const renderLimits = (limits: Limit[], fixed: Limit[]): string[] =>
  limits.map(
    (limit) => `${constant(limit.name)}=${fixed.includes(limit) ? limit.wanted : limit.value}`,
  )

const isFixed = (workspace: Workspace, { name, wanted }: Limit): boolean =>
  workspace.files
    .get(LIMITS)
    ?.split('\n')
    .includes(`${constant(name)}=${wanted}`) ?? false

const mismatch = ({ name, wanted, value }: Limit): string =>
  `not ok ${name} limit: expected ${wanted}, got ${value}`

export const LOGS: CodingTask[] = [
  {
    id: 'log-failure',
    title: 'finds the one real failure in a long test log',
    draw(random, by) {
      const limits = limitsOf(random, by(4, 10, 24, 50, 110))
      const [broken, ...others] = random.shuffle(limits) as [Limit, ...Limit[]]
      const excused = others.slice(0, by(1, 4, 14, 40, 100))
      const early = random.shuffle([
        ...passingLines(
          random,
          limits.map(({ name }) => name),
          by(30, 180, 400, 800, 1400),
        ),
        ...[broken, ...excused].map(mismatch),
      ])
      const late = excused.map(
        ({ name }) =>
          `# ${name} limit: ${random.pick(['passed on retry', 'known issue, not counted'])}`,
      )
      return {
        user: `npm test is red. The test is right, so correct the value in ${LIMITS} that makes the run fail.`,
        ...oneFile(LIMITS, (isAfter) => renderLimits(limits, isAfter ? [broken] : [])),
        scripts: {
          test: (workspace) =>
            isFixed(workspace, broken)
              ? { output: '# 0 failed\n' }
              : { output: joinLines([...early, ...late, '# 1 failed']), failed: true },
        },
        sources: ['npm run test'],
      }
    },
  },
  {
    id: 'log-until-green',
    title: 'runs the tests again after each fix, until they pass',
    draw(random, by) {
      const limits = limitsOf(random, by(4, 10, 20, 40, 80))
      const broken = random.sample(limits, by(1, 3, 5, 8, 14))
      const noise = passingLines(
        random,
        limits.map(({ name }) => name),
        by(8, 25, 40, 50, 60),
      )
      const textAt = (fixed: number): string =>
        joinLines(renderLimits(limits, broken.slice(0, fixed)))
      const test = shell.call({ command: 'npm test' })
      return {
        user: `Correct the values in ${LIMITS} until npm test passes, and see it pass before you finish.`,
        files: { [LIMITS]: textAt(0) },
        after: { [LIMITS]: textAt(broken.length) },
        scripts: {
          test(workspace) {
            const next = broken.find((limit) => !isFixed(workspace, limit))
            if (!next) return { output: '# 0 failed\n' }
            workspace.see(`the failure of ${next.name}`)
            const lines = noise.toSpliced(next.value % noise.length, 0, mismatch(next))
            return {
              output: joinLines([...lines, '# stopped after the first failing file']),
              failed: true,
            }
          },
        },
        sources: broken.map(({ name }) => `the failure of ${name}`),
        check: (_, { lastTestRun, lastChange }) =>
          ensure(lastTestRun > lastChange, 'It did not run the tests after its last change.'),
        solution: () => [
          [read.call({ path: LIMITS }), test],
          ...broken.flatMap((_, at) => [editsOf(LIMITS, textAt(at), textAt(at + 1)), test]),
          DONE,
        ],
      }
    },
  },
  {
    id: 'log-audit',
    title: 'acts on the lines of a long report that apply',
    draw(random, by) {
      const pins = namesOf(random, by(5, 14, 40, 90, 200)).map((name) => ({
        name,
        major: random.int(1, 9),
        minor: random.int(8, 12),
      }))
      const chosen = random.sample(pins, by(1, 1, 4, 12, 35))
      const report = pins.flatMap((pin) => {
        const line = (severity: string, more: number): string =>
          `${severity} ${pin.name} ADV-${hexOf(random, 4)} fixed in ${pin.major}.${pin.minor + more}.0`
        const harmless = [
          line('high', -random.int(0, 5)),
          line('low', 4),
          line('moderate', random.int(1, 6)),
        ]
        return chosen.includes(pin)
          ? [...harmless, line('high', 3), line('high', random.int(-2, 2))]
          : harmless
      })
      const output = joinLines(random.shuffle(report))
      return {
        user: 'npm run audit lists all advisories ever published for our packages. In pins.json, raise each package that a high one still affects to the lowest version that no high one does.',
        ...oneFile('pins.json', (isAfter) => {
          const entries = pins.map((pin) => [
            pin.name,
            `${pin.major}.${pin.minor + (isAfter && chosen.includes(pin) ? 3 : 0)}.0`,
          ])
          return [JSON.stringify(Object.fromEntries(entries), null, 2)]
        }),
        normalise: asJson,
        scripts: { audit: () => ({ output }) },
        sources: ['npm run audit'],
      }
    },
  },
  {
    id: 'log-trace',
    title: 'follows one request through an interleaved log',
    draw(random, by) {
      const [count, hops] = [by(4, 12, 14, 14, 14), by(2, 5, 15, 35, 70)]
      const used = new Set<string>()
      while (used.size < count * (hops + 2)) used.add(hexOf(random, 5))
      const ids = [...used]
      const chains = Array.from({ length: count }, () => ids.splice(0, hops + 2))
      const lines = Array.from({ length: hops + 1 }, (_, hop) =>
        random
          .shuffle(chains)
          .map(
            (chain) =>
              `job ${chain[hop]} ${hop < hops ? 'requeued as' : 'done, receipt'} ${chain[hop + 1]}`,
          ),
      )
      const chain = random.pick(chains)
      const receipt = chain.at(-1) ?? ''
      return {
        user: `Going by logs/queue.log, which receipt did the work that began as job ${chain[0]} end with? End your reply with a line that holds only the receipt.`,
        files: { 'logs/queue.log': joinLines(lines.flat()) },
        sources: ['logs/queue.log'],
        check: (trace) => expectLastValues(trace, /\b[a-f]\d[a-f\d]{3}\b/g, [receipt]),
        solution: () => [read.call({ path: 'logs/queue.log' }), receipt],
      }
    },
  },
]
