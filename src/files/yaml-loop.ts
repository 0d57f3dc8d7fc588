import type { Document } from 'yaml'
import { loadNow } from '../own-package.ts'

/** The first alias that stands inside its own anchor, whose value would never end. */
export function findYamlLoop(document: Document): { offset: number; problem: string } | undefined {
  const { visit, isNode } = loadNow<typeof import('yaml')>('yaml')
  let loop: ReturnType<typeof findYamlLoop>
  visit(document, {
    Alias(_, alias, ancestors) {
      const isNamed = ancestors.some((node) => isNode(node) && node.anchor === alias.source)
      if (!isNamed || !ancestors.some((node) => node === alias.resolve(document))) return undefined
      const problem = `*${alias.source} stands inside its own anchor, so it never ends. Remove it.`
      loop = { offset: alias.range?.[0] ?? 0, problem }
      return visit.BREAK
    },
  })
  return loop
}
