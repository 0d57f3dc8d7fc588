import { expect } from 'vitest'
import { defineScenario, forFullCredit, mentioning } from '../../../../src/index.ts'
import { createOrder, getOrderStatus, orderStatusOf } from '../../worlds/commerce.ts'
import { manyTools } from '../../worlds/many-tools.ts'
import { createSchedule } from '../../worlds/scheduling.ts'

export default defineScenario({
  id: 'TC-40',
  title: 'tells the order-status tool from its lookalikes',
  category: 'L',
  setup: (random) => ({ ...createSchedule(random), order: createOrder(random) }),
  tools: (world) => manyTools(world, orderStatusOf(world.order)),
  user: ({ order }) =>
    `A customer is chasing order ${order.order_id}. On what date will it be delivered?`,
  check(trace, { order }) {
    expect(trace).toHaveCalledTool(getOrderStatus, { order_id: mentioning(order.order_id) })
    forFullCredit(() => {
      expect(trace).toHaveToolCallCount(1)
      expect(trace).toHaveAnswered(order.delivery_date)
    })
  },
  solution: ({ order: { order_id, delivery_date } }) => [
    getOrderStatus.call({ order_id }),
    `It is due on ${delivery_date}.`,
  ],
})
