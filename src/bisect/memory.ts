import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { readText } from '../files/read-text.ts'
import { writeFileAtomically } from '../files/write-file.ts'
import { tryParseJson } from '../json.ts'

/** The finished steps of a search, kept so that the same command goes on where Ctrl-C left it. */
export interface Memory {
  /** How many steps an earlier attempt left. */
  inherited: number
  /** Does the work, unless it has been done. What the file holds counts only if it fits `schema`. */
  step<T>(name: string, schema: z.ZodType<T>, work: () => Promise<T>): Promise<T>
  forget(): void
}

export function openMemory(folder: string): Memory {
  const file = join(folder, 'progress.json')
  const saved = existsSync(file) ? tryParseJson(readText(file, 'the progress file')) : undefined
  const steps = z.record(z.string(), z.unknown()).safeParse(saved).data ?? {}
  return {
    inherited: Object.keys(steps).length,
    async step(name, schema, work) {
      const known = schema.safeParse(steps[name])
      if (known.success) return known.data
      const done = await work()
      steps[name] = done
      writeFileAtomically(file, `${JSON.stringify(steps)}\n`)
      return done
    },
    forget: () => rmSync(file, { force: true }),
  }
}
