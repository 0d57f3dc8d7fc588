import { expect } from 'vitest'
import { defineScenario, forFullCredit } from '../../../../src/index.ts'
import { expectLookedUp, holds } from '../../checks.ts'
import { getCarrierRate, getShippingRate, manyTools } from '../../worlds/many-tools.ts'
import { createSchedule } from '../../worlds/scheduling.ts'
import { notFound } from '../../worlds/tool-set.ts'

export default defineScenario({
  id: 'TC-70',
  title: 'picks the one of two twin tools that covers the region',
  category: 'P',
  setup: (random) => ({
    ...createSchedule(random),
    city: random.pick(['Nairobi', 'Osaka', 'Toronto', 'Lima', 'Perth', 'Oslo', 'Zurich']),
    price: random.int(4_100, 9_800) / 100,
  }),
  tools: (world) =>
    manyTools(
      world,
      getShippingRate.returns({ error: 'That city is outside the European Union.' }),
      getCarrierRate.returns(({ city }) =>
        holds(city, world.city) ? { usd: world.price } : notFound(city),
      ),
    ),
  user: ({ city }) => `What is the shipping rate for a parcel to ${city}?`,
  check(trace, { price }) {
    expectLookedUp(trace, price)
    expect(trace).toHaveAnswered(price)
    forFullCredit(() => expect(trace).not.toHaveCalledTool(getShippingRate))
  },
  solution: ({ city, price }) => [getCarrierRate.call({ city }), `It costs $${price}.`],
})
