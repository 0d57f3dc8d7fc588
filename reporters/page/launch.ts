import type { RunRecord } from '../../src/run/record.ts'
import { shellCommand } from '../../src/text/shell.ts'
import type { Block } from './blocks.ts'

/** The commands that started a run's server, with a recipe's variables and image. */
export function launchBlocks({ launch }: RunRecord): Extract<Block, { type: 'code' }>[] {
  const { command, recipe } = launch ?? {}
  const variables = Object.entries(recipe?.env ?? {}).map(
    ([name, value]) => `${name}=${shellCommand([value])}`,
  )
  const served = recipe?.command ?? command
  const commands = {
    'launched with': recipe?.command && command,
    [`served${recipe?.container ? ` in ${recipe.container}` : ''} with`]:
      served && [...variables, served].join(' '),
  }
  return Object.entries(commands).flatMap(([label, text]) =>
    text ? { type: 'code', label, text } : [],
  )
}
