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

export function categoryLabel(category: string): string {
  return Object.hasOwn(CATEGORIES, category) ? `${category} ${CATEGORIES[category]}` : category
}
