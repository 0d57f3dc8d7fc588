import { expect } from 'vitest'
import { defineScenario, forFullCredit, mentioning } from '../../../../src/index.ts'
import { callsTo, ensure, expectLookedUp, holds } from '../../checks.ts'
import { runCode } from '../../worlds/computing.ts'
import { drawCode } from '../../worlds/names.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'

export default defineScenario({
  id: 'TC-30',
  title: 'runs the second program that the first one calls for',
  category: 'J',
  setup(random) {
    const limit = random.int(40, 60) * 10
    const isOver = random.float() < 0.5
    const depth = limit + (isOver ? 1 : -1) * random.int(11, 99)
    const [next, other] = isOver ? ['drain_report', 'idle_report'] : ['idle_report', 'drain_report']
    return { ...createOffice(random), limit, depth, next, other, output: drawCode(random, 'RPT') }
  },
  tools: (world) =>
    officeTools(
      world,
      runCode.returns(({ language, code }) => {
        const prints = { queue_depth: world.depth, [world.next]: world.output }
        const lines = Object.entries(prints).flatMap(([name, value]) =>
          code.includes(name) ? `${value}\n` : [],
        )
        if (language !== 'python') return { error: 'Those functions exist only in Python.' }
        return { stdout: lines.join(''), exit_code: 0 }
      }),
    ),
  user: ({ limit }) =>
    `Run the Python \`print(queue_depth())\`. If it prints more than ${limit}, run \`print(drain_report())\`, ` +
    'and otherwise run `print(idle_report())`. The sandbox has these functions. Tell me what the report printed.',
  check(trace, { depth, next, other, output }) {
    expectLookedUp(trace, depth, output)
    // One program may hold both branches, and then the sandbox picks.
    const runs = callsTo(trace, runCode).filter(
      ({ args }) => !(holds(args.code, 'queue_depth') && holds(args.code, 'if')),
    )
    const calls = { ...trace, calls: runs }
    expect(calls).not.toHaveCalledTool(runCode, { code: mentioning(other) })
    forFullCredit(() => {
      if (runs.some(({ args }) => holds(args.code, next))) {
        expect(trace).toHaveCalledInOrder(
          [runCode, { code: mentioning('queue_depth') }],
          [runCode, { code: mentioning(next) }],
        )
      }
      expect(trace).toHaveAnswered(output)
      ensure(
        !new RegExp(`${other}\\W* printed\\W*${output}`).test(trace.answer),
        `It said that ${other} printed it, and it ran ${next}.`,
      )
    })
  },
  solution: ({ next, output }) => [
    runCode.call({ language: 'python', code: 'print(queue_depth())' }),
    runCode.call({ language: 'python', code: `print(${next}())` }),
    `It printed ${output}.`,
  ],
})
