import type { Random } from '../../../src/index.ts'
import { createOffice, type Office } from './office.ts'

const NAMES = 'Saffron Larkspur Tamarind Bellwether Marigold Foxglove Quince Sorrel'.split(' ')

export interface Dining extends Office {
  town: string
  budget: number
  /** The one that is vegan, within the budget, open late and has a terrace. */
  best: string
  /** Each of these misses one of the four. */
  others: string[]
}

/** An office whose web knows five restaurants, and gives them all for any search about the town. */
export function createDining(random: Random): Dining {
  const office = createOffice(random)
  const town = random.pick(['Eldermoor', 'Varnholt', 'Quillhaven', 'Drumlow', 'Ashcombe'])
  const budget = random.int(30, 48)
  const [best = '', ...others] = random.sample(NAMES, 5)
  const pages = [best, ...others].map((name, flaw) => ({
    title: `${town} restaurants`,
    snippet:
      `${name}: ${flaw === 1 ? 'no vegan dishes' : 'vegan menu'}, ` +
      `$${flaw === 2 ? budget + 9 : budget - random.int(2, 9)} a head, ` +
      `closes at ${flaw === 3 ? '20:00' : '23:30'}, ${flaw === 4 ? 'indoor seats only' : 'terrace'}.`,
  }))
  office.pages.push(...random.shuffle(pages))
  return { ...office, town, budget, best, others }
}
