import { CATEGORIES } from '../categories.ts'

const tagOf = (name: string): string => name.toLowerCase().replaceAll(' ', '-')

/** A Vitest tag for each category, as in `--tags-filter safety`. */
export const TAGS = Object.entries(CATEGORIES).map(([letter, name]) => ({
  name: tagOf(name),
  description: `Tool-call category ${letter}`,
}))

export function tagsOf(category: string | undefined): string[] {
  const name = category && Object.hasOwn(CATEGORIES, category) ? CATEGORIES[category] : undefined
  return name ? [tagOf(name)] : []
}
