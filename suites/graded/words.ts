import type { Random } from '../../src/random.ts'

export const ADJECTIVES =
  `amber ancient bitter blunt bold brave brief bright brisk broad calm cheerful
  chilly clever cloudy coarse cosy crisp curious damp daring dusty eager early faint fancy fierce
  foggy fragile frosty gentle giant glossy golden graceful grassy hasty heavy hidden hollow honest
  humble icy idle jolly keen lanky lively lofty lonely loyal lucky mellow merry mighty misty modest
  muddy narrow nimble noble noisy odd pale patient plain polite proud purple quaint quiet rapid
  rare restless rocky rough round royal rusty salty sandy shady sharp shy silent silver sleepy
  slender smoky snowy solemn sturdy sunny swift tender tidy timid velvet weary witty`.split(/\s+/)

export const NOUNS =
  `acorn anchor anvil apron arrow badger balloon banjo barrel basket beacon beetle
  bicycle blanket bottle bridge bucket button cabin camel candle canyon carpet castle cellar chimney
  comet compass cottage crayon cricket curtain dolphin donkey drum engine falcon feather ferry
  fiddle forest fountain garden glacier goblet hammer harbour hedgehog helmet heron island jacket
  jigsaw kettle kitten ladder lagoon lantern lemon library lizard magnet mailbox marble meadow
  mirror mitten mountain napkin needle oasis orchard otter paddle parrot pebble pencil penguin
  pepper piano pillow planet pocket pumpkin puzzle quarry rabbit raven ribbon river rocket saddle
  sailor scarf shovel sparrow spoon squirrel statue teapot temple thimble ticket tiger tractor
  trumpet tulip tunnel turtle umbrella valley violin wagon walnut walrus whistle willow window
  wizard zebra`.split(/\s+/)

/** A string with one character drawn from each alphabet. */
export function spell(random: Random, alphabets: readonly string[]): string {
  return alphabets.map((letters) => letters[random.int(0, letters.length - 1)]).join('')
}

export function distinct(count: number, draw: () => string): string[] {
  const values = new Set<string>()
  while (values.size < count) values.add(draw())
  return [...values]
}

/** Texts from `next` that take about `characters` with a separator each. `cut` shortens the last. */
export function fillWith(
  characters: number,
  next: (index: number) => string,
  cut: (text: string, room: number) => string = cutAtWord,
): string[] {
  const texts: string[] = []
  for (let room = characters; room > 0; ) {
    const text = next(texts.length)
    const kept = text.length <= room ? text : cut(text, room)
    if (kept) texts.push(kept)
    room -= text.length + 1
  }
  return texts
}

export function cutAtWord(text: string, room: number): string {
  const space = text.lastIndexOf(' ', room)
  // Some languages put no spaces between words.
  return text.slice(0, room - space > 40 ? room : Math.max(0, space)).toWellFormed()
}

/** Puts `items` among `others` at random places, and keeps the order of both. */
export function scatter<T>(random: Random, items: readonly T[], others: readonly T[]): T[] {
  return insertAt(
    items.map(() => random.float()).sort((a, b) => a - b),
    items,
    others,
  )
}

/** Puts each item at its depth, from 0 to 1 and rising, among `others`. */
export function insertAt<T>(depths: number[], items: readonly T[], others: readonly T[]): T[] {
  const all = [...others]
  for (const [index, item] of items.entries()) {
    all.splice(Math.round((depths[index] ?? 0) * others.length) + index, 0, item)
  }
  return all
}
