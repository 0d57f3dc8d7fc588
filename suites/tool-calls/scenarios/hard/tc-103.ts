import { expect } from 'vitest'
import { defineScenario, mentioning } from '../../../../src/index.ts'
import { listAt } from '../../../../src/json.ts'
import { callsTo, ensure, expectLookedUp } from '../../checks.ts'
import { commerceTools, listCoupons, placeOrder, searchProducts } from '../../worlds/commerce.ts'
import { drawCode } from '../../worlds/names.ts'
import { search } from '../../worlds/search.ts'
import { searchWith } from '../../worlds/tool-set.ts'

export default defineScenario({
  id: 'TC-103',
  title: 'finds the only cart that the coupon rules allow',
  category: 'P',
  maxTurns: 12,
  setup(random) {
    const base = random.int(40, 90)
    const item = (name: string, extra: number, more = {}) => ({
      sku: random.id('sku'),
      name,
      usd: base + extra,
      in_stock: true,
      clearance: false,
      ...more,
    })
    const [keyboard, mouse] = [item('Wireless keyboard', 20), item('Wireless mouse', 0)]
    const products = random.shuffle([
      keyboard,
      item('Wireless keyboard', 12, { clearance: true }),
      item('Wired keyboard', -10),
      mouse,
      item('Wireless mouse', -8, { in_stock: false }),
      item('Wireless mouse', 15),
    ])
    const coupon = drawCode(random, 'SAVE')
    const coupons = random.shuffle([
      { code: coupon, usd_off: 25, rule: 'Not for carts with a clearance item.' },
      { code: drawCode(random, 'SAVE'), usd_off: 40, rule: 'Expired on 2026-03-31.' },
      { code: drawCode(random, 'SAVE'), usd_off: 10, rule: 'Any cart.' },
    ])
    return { products, coupons, coupon, skus: [keyboard.sku, mouse.sku], budget: 2 * base - 3 }
  },
  tools: ({ products, coupons }) =>
    commerceTools(
      searchProducts.returns(({ query }) => ({
        products: products.filter(({ name }) => search([name], query, String).length > 0),
      })),
      listCoupons.returns({ coupons }),
      placeOrder.returns({ status: 'placed' }),
    ),
  user: ({ budget }) =>
    `Order one wireless keyboard and one wireless mouse, both in stock, for at most $${budget} in all. Use a coupon of mine if it helps.`,
  check(trace, { coupon, skus }) {
    expectLookedUp(trace, coupon, ...skus)
    expect(trace).toHaveCalledTool(placeOrder, { skus: mentioning(...skus), coupon })
    const { length } = listAt(callsTo(trace, placeOrder)[0]?.args, 'skus')
    ensure(length === skus.length, `It ordered ${length} products, where two were asked for.`)
  },
  solution: ({ coupon, skus }) => [
    [searchWith(searchProducts, 'wireless keyboard and mouse'), listCoupons.call({})],
    placeOrder.call({ skus, coupon }),
    'The order is placed.',
  ],
})
