import fc from 'fast-check'
import { expect, it } from 'vitest'
import { mentioning } from '../../src/index.ts'

it.each([
  ['It costs $1,200.50.', 1200.5],
  ['Es kostet 1.200,50 €', 1200.5],
  ['about 12 345 people', 12345],
  ['**17**°C', 17],
  ['a low of −3', -3],
  ['at 3 PM', '15:00'],
  ['at 9:15 a.m.', '09:15'],
  ['2026-04-20T15:00:00Z', '15:00'],
  ['on April 20th', '2026-04-20'],
  ['on 20 Apr 2026', '2026-04-20'],
  ['use get\\_weather', 'get_weather'],
  ['14\\,314', 14314],
  ['NOK9,396', 9396],
  ['two hundred and five', 205],
  ['3:15–3:45 PM', '15:15'],
  ['2026/04/20', '2026-04-20'],
  ['RPT–77834', 'RPT-77834'],
  ['in OSLO.', 'Oslo'],
  ['order INV‑123', 'INV-123'],
])('finds in %j the value %j', (text, value) => {
  expect(text).toEqual(mentioning(value))
})

it.each([
  ['412.78', 12],
  ['12.5', 12],
  ['a low of -3', 3],
  ['id x17', 17],
  ['at 3 AM', '15:00'],
  ['at 9:15 pm', '09:15'],
  ['April 20, 2025', '2026-04-20'],
  ['April 2', '2026-04-20'],
  ['sixteen', 6],
  ['a@example.com.test', 'a@example.com'],
  ['Limassol', 'Lima'],
  ['INV-1234', 'INV-123'],
])('does not find in %j the value %j', (text, value) => {
  expect(text).not.toEqual(mentioning(value))
})

it('finds any amount of money, and never the next cent', () => {
  fc.assert(
    fc.property(
      fc.integer({ min: 1, max: 1e9 }),
      fc.constantFrom('en-US', 'de-DE', 'fr-FR'),
      (cents, locale) => {
        const text = `Total: ${(cents / 100).toLocaleString(locale, { minimumFractionDigits: 2 })}.`
        expect(text).toEqual(mentioning(cents / 100))
        expect(text).not.toEqual(mentioning((cents + 1) / 100))
      },
    ),
    { seed: 1 },
  )
})

it('needs every value, reads a list, and matches nothing that is absent', () => {
  expect(['a@example.com', 'b@example.com']).toEqual(mentioning('b@example.com', 'a@example.com'))
  expect(['a@example.com']).not.toEqual(mentioning('a@example.com', 'b@example.com'))
  expect(undefined).not.toEqual(mentioning('undefined'))
})
