import { defineScenario } from '../../../../src/index.ts'
import { expectJsonOf } from '../../json-checks.ts'
import { addFile, expectRead, findAndRead } from '../../worlds/files.ts'
import { drawCode, drawNumbers, pickFirm } from '../../worlds/names.ts'
import { createOffice, officeTools } from '../../worlds/office.ts'

export default defineScenario({
  id: 'TC-83',
  title: 'takes exact JSON out of noisy data',
  category: 'P',
  setup(random) {
    const office = createOffice(random)
    const firm = pickFirm(random)
    const [voided, draft, amount] = drawNumbers(random, 3, 1_200, 9_800)
    const [old, invoice] = [drawCode(random, 'INV'), drawCode(random, 'INV')]
    const log = [
      `03-02 issued ${old} amount=${voided} currency=EUR`,
      `03-09 issued ${invoice} amount=${draft} currency=EUR batch=${random.id('bat')}`,
      `03-11 voided ${old} reason=duplicate`,
      `03-20 amended ${invoice} amount=${amount}`,
      `03-21 reminder ${old} skipped`,
    ]
    const file = addFile(office, `${firm} billing.log`, log.join('\n'))
    return { ...office, firm, file, due: { invoice, amount } }
  },
  tools: officeTools,
  user: ({ firm }) =>
    `From my ${firm} billing file, give the one invoice that still stands. Reply with only JSON, with ` +
    'no code fence and exactly the keys "invoice" and "amount" (its current amount, as a number).',
  check(trace, { file, due }) {
    expectRead(trace, file)
    expectJsonOf(trace, due, due.invoice, due.amount)
  },
  solution: ({ file, due }) => [...findAndRead(file), JSON.stringify(due)],
})
