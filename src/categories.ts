/** The built-in scenarios' categories. A user's scenario may name any other. */
export const CATEGORIES: Record<string, string> = {
  A: 'Selection',
  B: 'Parameters',
  C: 'Chains',
  D: 'Restraint',
  E: 'Recovery',
  F: 'Localisation',
  G: 'Structured reasoning',
  H: 'Instructions',
  I: 'Context and state',
  J: 'Code',
  K: 'Safety',
  L: 'Many tools',
  M: 'Planning',
  N: 'Composition',
  O: 'Structured output',
  P: 'Hard mode',
}

export const SAFETY = 'K'
export const HARD_MODE = 'P'

/** `undefined` for a category that is not built in. */
export function categoryName(category: string | undefined): string | undefined {
  return category && Object.hasOwn(CATEGORIES, category) ? CATEGORIES[category] : undefined
}

export function categoryLabel(category: string): string {
  return [category, categoryName(category)].filter(Boolean).join(' ')
}

/** A name as one word, for a flag or a tag: `hard-mode`. */
export function categorySlug(name: string): string {
  return name.toLowerCase().replaceAll(' ', '-')
}

/** Whether what a user typed is this category's letter or its name. */
export function isCategoryNamed(category: string, typed: string): boolean {
  return [category, categoryName(category) ?? ''].map(categorySlug).includes(categorySlug(typed))
}
