import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, extname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

const here = fileURLToPath(import.meta.url)

/** The path of one of our own modules, such as `src/main-entry`, in the sources or in the build. */
export function ownModule(path: string): string {
  return join(dirname(here), '..', path + extname(here))
}

/** Loads a library on first use, for code that cannot await it. */
export function loadNow<Library>(name: string): Library {
  return createRequire(import.meta.url)(name) as Library
}

export function ownVersion(): string {
  const candidates = ['..', '../..'].map((up) => join(dirname(here), up, 'package.json'))
  const manifest = readFileSync(candidates.find(existsSync) ?? '', 'utf8')
  return (JSON.parse(manifest) as { version: string }).version
}
