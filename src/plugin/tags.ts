import { CATEGORIES, categoryName, categorySlug } from '../categories.ts'

/** A Vitest tag for each category, as in `--tags-filter safety`. */
export const TAGS = Object.entries(CATEGORIES).map(([letter, name]) => ({
  name: categorySlug(name),
  description: `Tool-call category ${letter}`,
}))

export function tagsOf(category: string | undefined): string[] {
  const name = categoryName(category)
  return name ? [categorySlug(name)] : []
}
