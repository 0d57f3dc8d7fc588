import type { Random } from '../../../src/random.ts'

const words = (text: string): string[] => text.split(' ')
const FIRST = words(
  'amber brisk cedar delta ember fjord gale heron iris jade kelp lunar maple north onyx pine quartz reed slate tidal umber vale wren zinc',
)
const SECOND = words(
  'audit batch cache digest export feed gateway import journal ledger mailer notify orders parcel quota refund search tariff upload vault',
)
const ALL = FIRST.flatMap((first) => SECOND.map((second) => `${first}-${second}`))

export const MAX_NAMES = ALL.length

/** Different names such as `amber-ledger`. A few words serve them all, so that many look alike. */
export function namesOf(random: Random, count: number): string[] {
  const side = Math.ceil(Math.sqrt(count * 1.5))
  if (side > SECOND.length) return random.sample(ALL, Math.min(count, MAX_NAMES))
  const seconds = random.sample(SECOND, side)
  const pool = random.sample(FIRST, side).flatMap((first) => seconds.map((to) => `${first}-${to}`))
  return random.sample(pool, count)
}

export const camel = (name: string): string => name.replace(/-(\w)/g, (_, c) => c.toUpperCase())
export const snake = (name: string): string => name.replaceAll('-', '_')
export const constant = (name: string): string => snake(name).toUpperCase()

/** Hexadecimal digits that cannot be taken for a number or a word. */
export function hexOf(random: Random, length = 7): string {
  const rest = Array.from({ length: length - 2 }, () => random.int(0, 15).toString(16))
  return `${random.pick([...'abcdf'])}${random.int(0, 9)}${rest.join('')}`
}

export function listOf(items: readonly string[]): string {
  return new Intl.ListFormat('en-GB').format(items)
}
