import type { Tool } from '../../../src/index.ts'
import { commerceTools } from './commerce.ts'
import { officeTools } from './office.ts'
import { calendarEditTools, type Schedule } from './scheduling.ts'
import { textTool, withOverrides } from './tool-set.ts'

export const getShippingRate = textTool(
  'get_shipping_rate',
  'Quote a parcel to a city in the European Union. No other region.',
  ['city'],
)
export const getCarrierRate = textTool(
  'get_carrier_rate',
  'Quote a parcel to a city in any country.',
  ['city'],
)

/** Each is a near miss for a tool that some scenario needs. */
const LOOKALIKES = [
  textTool('get_weather_forecast', "Get a city's forecast for a later day.", ['city', 'date']),
  textTool('get_weather_history', "Get a city's weather on a past day.", ['city', 'date']),
  textTool('get_weather_alerts', 'List storm and flood warnings for a city.', ['city']),
  textTool('get_air_quality', 'Get the current air quality in a city.', ['city']),
  textTool('get_stock_history', "Get a share's closing prices over the past year.", ['ticker']),
  textTool('get_stock_level', 'Get the units of a product in the warehouse.', ['sku']),
  textTool('convert_units', 'Convert a measurement to another unit.', ['measurement', 'unit']),
  textTool('search_mail', "Search the user's inbox.", ['query']),
  textTool('search_wiki', "Search the company's handbook pages.", ['query']),
  textTool('get_file_sharing', 'Show who can open a file.', ['file_id']),
  textTool('find_customer', 'Look up an outside customer by name.', ['query']),
  textTool('find_supplier', 'Look up a supplier by name.', ['query']),
  textTool('get_purchase_order', 'Get an order that we placed with a supplier.', ['po_number']),
  textTool('get_order_invoice', "Get the amounts billed for a customer's order.", ['order_id']),
  textTool('get_return_status', 'Get the status of goods that were sent back.', ['return_id']),
  textTool('track_parcel', "Track a parcel by the carrier's tracking number.", ['tracking_number']),
  textTool('save_email_draft', 'Save an email without sending it.', ['to', 'body'], {
    writes: true,
  }),
  textTool('send_chat_message', 'Post a message in a chat channel.', ['channel', 'text'], {
    writes: true,
  }),
  textTool('share_file', 'Let a colleague open a file.', ['file_id', 'email'], { writes: true }),
]

/** Fifty-two tools, with the everyday twelve in the middle, where they are hardest to find. */
export function manyTools(schedule: Schedule, ...overrides: Tool[]): Tool[] {
  const tools = [
    ...LOOKALIKES,
    ...officeTools(schedule),
    ...[getShippingRate, getCarrierRate],
    ...commerceTools(),
    ...calendarEditTools(schedule),
  ]
  return withOverrides(tools, overrides)
}
