import { expect, it } from 'vitest'
import { renderFolded } from '../../reporters/terminal/fold-table.ts'

const table = [['x', ...'abcde']]

it('folds a wide table into even parts, each with the first column', () => {
  expect(renderFolded(table, 16)).toBe('x  a  b  c  d  e')
  expect(renderFolded(table, 13)).toBe('x  a  b  c\n\nx  d  e')
})

it('loses no column in a terminal too narrow for any', () => {
  expect(renderFolded(table, 1).split('\n\n')).toHaveLength(5)
})
