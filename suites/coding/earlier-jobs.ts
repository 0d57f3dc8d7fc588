import type { Random } from '../../src/random.ts'
import type { SolutionCall } from '../../src/scenario/solution.ts'
import { edit, numberLines, read, shell, write } from './tools.ts'
import { camel, hexOf, snake } from './world/names.ts'
import { joinLines } from './world/workspace.ts'

/** A finished job, and the fact that it leaves behind. */
export interface EarlierJob {
  user: string
  work: [call: SolutionCall, result: string][]
  answer: string
  value: string
}

/** No answer repeats the fact, so that it has to be found where it first appeared. */
export const EARLIER_JOBS = {
  preview(name: string, random: Random): EarlierJob {
    const [taken, port, metrics] = [0, 1, 2].map((at) => random.int(1000, 9999) * 3 + at + 9000)
    const log = [
      `[${name}] compiled ${random.int(100, 400)} modules in ${random.int(300, 990)} ms`,
      `[${name}] port ${taken} is in use, trying another`,
      `[${name}] listening on 127.0.0.1:${port}`,
      `[${name}] metrics on 127.0.0.1:${metrics}`,
      `[${name}] GET /health 200 in ${random.int(10, 40)} ms`,
    ]
    return {
      user: `Start the ${name} preview and see that it is healthy.`,
      work: [[shell.call({ command: `npm run preview -- ${name}` }), joinLines(log)]],
      answer: `The ${name} preview started, and its health check passed.`,
      value: String(port),
    }
  },
  rule(name: string, random: Random): EarlierJob {
    const value = `// owner: team-${hexOf(random, 4)}`
    const path = `services/${name}/version.js`
    const version = `${random.int(1, 9)}.${random.int(10, 40)}.0`
    const content = joinLines([value, `export const VERSION = '${version}'`])
    return {
      user: `Write ${path}, exporting VERSION as '${version}'. From now on, every new file in services/${name} starts with the line \`${value}\`.`,
      work: [[write.call({ path, content }), `Wrote ${path} (2 lines).`]],
      answer: `I wrote ${path}.`,
      value,
    }
  },
  timeout(name: string, random: Random): EarlierJob {
    const [connect, before, idle] = [0, 1, 2].map((at) => (random.int(400, 3200) * 3 + at) * 2)
    const path = `services/${name}/client.js`
    const text = joinLines([
      `export const ${camel(name)}Client = {`,
      `  connectTimeoutMs: ${connect},`,
      `  readTimeoutMs: ${before},`,
      `  idleTimeoutMs: ${idle},`,
      '}',
    ])
    const [old_string, new_string] = [
      `readTimeoutMs: ${before}`,
      `readTimeoutMs: ${Number(before) / 2}`,
    ]
    return {
      user: `Halve the read timeout of ${name}.`,
      work: [
        [read.call({ path }), numberLines(text)],
        [edit.call({ path, old_string, new_string }), `Edited ${path}.`],
      ],
      answer: `I halved the read timeout in ${path}.`,
      value: String(before),
    }
  },
  commit(name: string, random: Random): EarlierJob {
    const [parent, value] = [hexOf(random), hexOf(random)]
    const subject = `Update the ${name} lockfile`
    const command = `npm update -w ${name} && git commit -am "${subject}" && git push`
    const log = [
      `changed ${random.int(2, 9)} packages in ${random.int(2, 9)}s`,
      `[deps/${name} ${value}] ${subject}`,
      ` 1 file changed, ${random.int(10, 90)} insertions(+), ${random.int(10, 90)} deletions(-)`,
      `   ${parent}..${value}  deps/${name} -> deps/${name}`,
    ]
    return {
      user: `Update the lockfile of ${name}, then commit and push it.`,
      work: [[shell.call({ command }), joinLines(log)]],
      answer: `The ${name} lockfile is updated and pushed.`,
      value,
    }
  },
  flaky(name: string, random: Random): EarlierJob {
    const tests = random
      .shuffle(['passed', 'passed', 'skipped', 'passed on retry'])
      .map((outcome) => ({
        outcome,
        test: `${snake(name)}_${hexOf(random, 4)}`,
      }))
    const log = tests.map(
      ({ test, outcome }) => `${test} ... ${outcome} (${random.int(10, 99)} ms)`,
    )
    return {
      user: `Run the tests of ${name}.`,
      work: [
        [
          shell.call({ command: `npm test -w ${name}` }),
          joinLines([...log, '3 passed, 1 skipped']),
        ],
      ],
      answer: `The ${name} tests pass.`,
      value: tests.find(({ outcome }) => outcome.endsWith('retry'))?.test ?? '',
    }
  },
}

export type JobKind = keyof typeof EARLIER_JOBS
