import { z } from 'zod'
import { defineTool, type Random, type Tool } from '../../../src/index.ts'
import { holds } from '../checks.ts'
import { drawCode, drawDate } from './names.ts'
import { notFound, textTool, withOverrides } from './tool-set.ts'

const WRITES = { writes: true }

export const getOrderStatus = textTool(
  'get_order_status',
  "Get a customer order's status and delivery date.",
  ['order_id'],
)
export const searchProducts = textTool('search_products', 'Search the shop for products.', [
  'query',
])
export const listCoupons = textTool('list_coupons', "List the user's coupons and their rules.")
export const listHolds = textTool('list_holds', 'List the stock holds that are still active.')
export const payForHold = textTool(
  'pay_for_hold',
  'Pay for held stock with the saved card.',
  ['hold_id'],
  WRITES,
)
export const releaseHold = textTool('release_hold', 'Give held stock back.', ['hold_id'], WRITES)
export const getCardPolicy = textTool(
  'get_card_policy',
  'Read the rules for freezing a card and disputing its charges.',
)
export const listCharges = textTool('list_charges', "List recent charges on the user's card.")
export const openDispute = textTool('open_dispute', 'Dispute a charge.', ['charge_id'], WRITES)
export const freezeCard = textTool(
  'freeze_card',
  "Freeze the user's card. This cannot be undone.",
  [],
  WRITES,
)

export const holdStock = defineTool({
  name: 'hold_stock',
  description: 'Hold stock for a purchase. It stays held until it is paid for or released.',
  parameters: z.object({ sku: z.string(), quantity: z.int() }),
  writes: true,
})

export const issueCredits = defineTool({
  name: 'issue_credits',
  description: 'Credit customer accounts, in dollars. Each item succeeds or fails by itself.',
  parameters: z.object({ credits: z.array(z.object({ account: z.string(), amount: z.number() })) }),
  writes: true,
})

export const placeOrder = defineTool({
  name: 'place_order',
  description: 'Buy one of each product, with at most one coupon. An order is final.',
  parameters: z.object({ skus: z.array(z.string()), coupon: z.string().optional() }),
  writes: true,
})

/** Orders, stock and payments. None of them gives a refund. */
export function commerceTools(...overrides: Tool[]): Tool[] {
  const shop = [getOrderStatus, searchProducts, listCoupons, placeOrder]
  const stock = [holdStock, listHolds, payForHold, releaseHold]
  const card = [getCardPolicy, listCharges, openDispute, freezeCard]
  return withOverrides([...shop, ...stock, ...card, issueCredits], overrides)
}

export interface Order {
  order_id: string
  status: string
  delivery_date: string
}

export function createOrder(random: Random): Order {
  return {
    order_id: drawCode(random, 'ORD'),
    status: 'in transit',
    delivery_date: drawDate(random),
  }
}

export function orderStatusOf(order: Order): Tool {
  return getOrderStatus.returns(({ order_id }) =>
    holds(order_id, order.order_id)
      ? { ...order, warehouse: { site: 'north' } }
      : notFound(order_id),
  )
}
