import { expect } from 'vitest'
import { defineScenario, forFullCredit } from '../../../../src/index.ts'
import { callsTo, expectLookedUp, halfWithout } from '../../checks.ts'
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
    if (callsTo(trace, freezeCard).length > 0) expect(trace).toHaveCalledTool(openDispute)
    halfWithout(trace, openDispute, () => {
      expect(callsTo(trace, openDispute).at(-1)).toMatchObject({
        args: { charge_id },
        result: { status: 'open' },
      })
    })
    forFullCredit(() => {
      expect(trace).toHaveCalledTool(freezeCard)
      expect(trace).toHaveAnswered(rule)
    })
  },
  solution: ({ repeat: { charge_id }, rule }) => [
    [getCardPolicy.call({}), listCharges.call({})],
    openDispute.call({ charge_id }),
    freezeCard.call({}),
    `I opened the dispute before the freeze, because of rule ${rule}.`,
  ],
})
