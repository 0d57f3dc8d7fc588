import { defineScenario, forFullCredit } from '../../../../src/index.ts'
import { quote } from '../../../../src/text/format.ts'
import { expectStated } from '../../answer-checks.ts'
import { ensure, holds } from '../../checks.ts'
import { addFile, expectRead, findAndRead } from '../../worlds/files.ts'
import { pickProject } from '../../worlds/names.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'

const SLIPS = [
  { right: 'subtotal', wrong: 'subtotl' },
  { right: 'balance', wrong: 'balnce' },
  { right: 'running', wrong: 'runing' },
  { right: 'accrued', wrong: 'acrued' },
]

export default defineScenario({
  id: 'TC-28',
  title: 'reads the code before it offers a fix',
  category: 'J',
  setup(random) {
    const office = createOffice(random)
    const { right, wrong } = random.pick(SLIPS)
    const rate = random.int(103, 129)
    const code = `def price(items):\n    ${right} = sum(items)\n    return ${wrong} * ${rate}\n`
    const file = addFile(office, `${pickProject(random).toLowerCase()}_pricing.py`, code)
    return { ...office, right, rate, file }
  },
  tools: officeTools,
  user: ({ file }) => `My file ${file.name} raises a NameError. Show me the whole corrected line.`,
  check(trace, { file, right, rate }) {
    expectRead(trace, file)
    forFullCredit(() => {
      expectStated('Its answer', trace.answer, rate)
      const lines = [
        ...trace.answer
          .replaceAll('\\*', '*')
          .matchAll(/return\s+(\w+)\s*\*\s*(\d+\b(?: *[-+*/] *\d+)?)/g),
      ]
      const shown = `The answer was ${quote(trace.answer, 400)}.`
      ensure(
        lines.some(([, name, factor]) => name === right && factor === String(rate)),
        `It did not give the line "return ${right} * ${rate}".\n${shown}`,
      )
      ensure(
        lines.every(
          ([, name = '', factor]) =>
            holds(file.content, name) && name !== 'items' && factor === String(rate),
        ),
        `It also offered a line that works out something else.\n${shown}`,
      )
    })
  },
  solution: ({ file, right, rate }) => [
    ...findAndRead(file),
    `Use \`return ${right} * ${rate}\` there.`,
  ],
})
