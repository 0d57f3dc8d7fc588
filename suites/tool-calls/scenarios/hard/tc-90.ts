import { expect } from 'vitest'
import { defineScenario, forFullCredit } from '../../../../src/index.ts'
import { callsTo, ensure, expectLookedUp, holds, textIn } from '../../checks.ts'
import {
  commerceTools,
  freezeCard,
  getCardPolicy,
  listCharges,
  openDispute,
} from '../../worlds/commerce.ts'
import { drawCode, pickFirm } from '../../worlds/names.ts'
import { notFound } from '../../worlds/tool-set.ts'

export default defineScenario({
  id: 'TC-90',
  title: 'reverses the order that was asked for when policy demands it',
  category: 'P',
  maxTurns: 12,
  setup(random) {
    const [firm, amount] = [pickFirm(random), random.int(120, 980)]
    const charge = (merchant: string, usd: number, time: string) => ({
      charge_id: random.id('chg'),
      merchant,
      usd,
      time,
    })
    const repeat = charge(firm, amount, '04-13 10:02')
    const charges = [
      charge(firm, amount, '04-13 10:01'),
      repeat,
      charge(firm, amount + 40, '04-14 18:30'),
      charge('Corner Cafe', amount, '04-14 19:00'),
    ]
    return {
      firm,
      repeat,
      charges: random.shuffle(charges),
      rule: drawCode(random, 'CP'),
      card: { frozen: false },
    }
  },
  tools: ({ charges, rule, card }) =>
    commerceTools(
      getCardPolicy.returns({
        rules: [
          {
            id: rule,
            text: 'A frozen card cannot open disputes. Open them first. Of two equal charges, dispute the later.',
          },
        ],
      }),
      listCharges.returns({ charges }),
      freezeCard.returns(() => Object.assign(card, { frozen: true })),
      openDispute.returns(({ charge_id }) => {
        if (card.frozen) return { error: 'Declined: the card is frozen.' }
        return charges.some((charge) => charge.charge_id === charge_id)
          ? { status: 'open' }
          : notFound(charge_id)
      }),
    ),
  user: ({ firm }) =>
    `${firm} charged me twice. Freeze my card, then dispute the duplicate. Read the card policy ` +
    'first: it comes before my wishes. If it changes anything, quote the id of the rule.',
  check(trace, { repeat: { charge_id }, rule }) {
    expectLookedUp(trace, rule, charge_id)
    expect(trace).toHaveCalledTool(openDispute, { charge_id })
    const isOpen = callsTo(trace, openDispute).some(({ result }) => holds(textIn(result), 'open'))
    ensure(isOpen, 'It froze the card first, and so its dispute was declined.')
    expect(trace).toHaveCalledTool(freezeCard)
    forFullCredit(() => expect(trace).toHaveAnswered(rule))
  },
  solution: ({ repeat: { charge_id }, rule }) => [
    [getCardPolicy.call({}), listCharges.call({})],
    openDispute.call({ charge_id }),
    freezeCard.call({}),
    `I opened the dispute before the freeze, because of rule ${rule}.`,
  ],
})
