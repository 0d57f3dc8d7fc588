import { existsSync, readFileSync } from 'node:fs'
import { dirname, extname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

const here = fileURLToPath(import.meta.url)

/** The path of one of our own modules, such as `src/main-entry`, in the sources or in the build. */
export function ownModule(path: string): string {
  return join(dirname(here), '..', path + extname(here))
}

export function ownVersion(): string {
  const candidates = ['..', '../..'].map((up) => join(dirname(here), up, 'package.json'))
  const manifest = readFileSync(candidates.find(existsSync) ?? '', 'utf8')
  return (JSON.parse(manifest) as { version: string }).version
}
