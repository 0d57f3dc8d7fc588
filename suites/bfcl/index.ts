import { digest } from '../../src/digest.ts'
import { UsageError } from '../../src/errors.ts'
import { perRun } from '../../src/memoize.ts'
import type { CaseSpec } from '../../src/run/case.ts'
import type { PlanContext, Suite } from '../../src/run/suite.ts'
import { shorten } from '../../src/text/format.ts'
import { oneLine } from '../../src/text/printable.ts'
import { findImpossibleArgument, gradeReply } from './grade.ts'
import { writeLiterals } from './literals.ts'
import { loadRows } from './load.ts'
import { createRowPlayer } from './player.ts'
import { type BfclRow, requestOf } from './row.ts'

/** Raise it when the matching rules or the form of a request change. */
const RULES_VERSION = 1

const rowsOf = perRun(({ dataset }: PlanContext) => loadRows(dataset))

export const suite: Suite = {
  async plan(context) {
    const rows = await rowsOf(context)
    if (rows.length > 0) return rows.map(toSpec)
    throw new UsageError(
      'the bfcl suite needs its data. Give --dataset a folder of BFCL files, such as ' +
        'bfcl_eval/data in the Python package bfcl-eval, or one file from it.',
    )
  },
  async describeData(context) {
    const rows = await rowsOf(context)
    const categories = [...new Set(rows.map(({ category }) => category))].sort()
    return { label: `BFCL ${categories.join(', ')}`, hash: digest(rows.map(hashOf).sort()) }
  },
  createPlayer: async (context) => createRowPlayer(await rowsOf(context)),
}

/** Of what was read and not of the bytes, so that another line ending is the same data. */
function hashOf(row: BfclRow): string {
  return digest(writeLiterals(row))
}

function toSpec(row: BfclRow): CaseSpec {
  return {
    scenario: row.id,
    title: oneLine(shorten(String(row.messages.at(-1)?.content), 80)),
    category: row.category,
    revision: digest([RULES_VERSION, hashOf(row)]),
    async run({ send }) {
      const impossible = findImpossibleArgument(row)
      if (!impossible) return gradeReply(row, await send(requestOf(row)))
      const message = `no answer can pass this row: it both demands and refuses the argument ${impossible}`
      return { outcome: 'skipped', message }
    },
  }
}
