import { existsSync, statSync } from 'node:fs'
import { resolve } from 'node:path'
import { UsageError } from '../errors.ts'
import { writeFileAtomically } from '../files/write-file.ts'
import { groupBy } from '../group-by.ts'
import { readVersioned } from '../run/read-versioned.ts'
import type { RunRecord } from '../run/record.ts'
import { BASELINE_FORMAT_VERSION, type Baseline, baselineSchema } from '../run/sections/baseline.ts'
import type { Target } from '../settings/target.ts'
import { keepOfFirst } from './first-baseline.ts'
import { collectKeptData, type JournalledTry } from './kept-data.ts'
import { repliesToKeep } from './kept-replies.ts'
import { toBaseline, whyNotBeside } from './record-baseline.ts'

export function readBaseline(path: string): Baseline {
  if (!existsSync(path)) {
    throw new UsageError(
      `there is no baseline ${path}. Record it on a good server with --update (in Vitest, --project NAME -u).`,
    )
  }
  return readVersioned(path, 'baseline', baselineSchema, BASELINE_FORMAT_VERSION)
}

/** It throws on a file that is not a baseline, so that a wrong path overwrites nothing. */
export function readBaselineIfAny(path: string): Baseline | undefined {
  return statSync(path, { throwIfNoEntry: false })?.size ? readBaseline(path) : undefined
}

/** Several targets may be held against one baseline, but only one can record it. */
export function refuseSharedUpdate(targets: readonly Target[]): void {
  const pathOf = ({ root, settings: { update, baseline } }: Target) =>
    update && baseline ? resolve(root, baseline) : undefined
  for (const [path, [first, second]] of groupBy(targets, pathOf)) {
    if (!path || !first || !second) continue
    throw new UsageError(
      `${first.name} and ${second.name} would both record ${path}. Pick one with --project.`,
    )
  }
}

/** The file is read again here, since another run may have written to it meanwhile. */
export function updateBaseline(
  path: string,
  record: RunRecord,
  filtered: boolean,
  tries: readonly JournalledTry[],
): void {
  const old = readBaselineIfAny(path)
  const kept = filtered ? old : undefined
  const ids = record.cases.map(({ id }) => id)
  const conflict = kept && whyNotBeside(kept, record, ids)
  if (conflict) throw new UsageError(conflict)
  const next = toBaseline(record, kept, collectKeptData(tries))
  const said = repliesToKeep(next, tries, kept, (id) => next.cases[id] === kept?.cases[id])
  writeBaseline(path, { ...next, first: keepOfFirst(old, next), said })
}

export function writeBaseline(path: string, baseline: Baseline): void {
  writeFileAtomically(path, formatBaseline(baseline))
}

/** JSON with one line for each case and speed, so that a pull request shows what changed. */
function formatBaseline({ cases, speed, followUps, said, first, ...head }: Baseline): string {
  const inline = (value: unknown): string =>
    JSON.stringify(value, null, 1)
      .replace(/(?<=\[)\n *|\n *(?=\])/g, '')
      .replace(/\n */g, ' ')
  const lines = Object.entries(cases).map(([id, { kept, ...past }]) => {
    // A case's own data can be large, and is not for people to read.
    const end = kept ? `, "kept": ${JSON.stringify(kept)} }` : ' }'
    return `    ${inline(id)}: ${inline(past).slice(0, -2)}${end}`
  })
  const figures = speed?.map((figure) => `    ${inline(figure)}`).join(',\n')
  const speeds = figures ? `,\n  "speed": [\n${figures}\n  ]` : ''
  const counts = followUps ? `,\n  "followUps": ${inline(followUps)}` : ''
  const replies = Object.entries(said ?? {}).map(([id, one]) => `    ${inline(id)}: ${inline(one)}`)
  const ending = [
    said && `,\n  "said": {\n${replies.join(',\n')}\n  }`,
    first && `,\n  "first": ${JSON.stringify(first)}`,
  ].join('')
  return `${JSON.stringify(head, null, 2).slice(0, -2)}${speeds}${counts},\n  "cases": {\n${lines.join(',\n')}\n  }${ending}\n}\n`
}
