import { existsSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Api } from '../../../src/client/types.ts'
import { textAt, tryParseJson, valueAt } from '../../../src/json.ts'
import type { PlanContext } from '../../../src/run/suite.ts'
import type { LanguageModel } from './language-model.ts'

interface ProviderOptions {
  name: string
  baseURL: string
  apiKey: string
  includeUsage: boolean
  fetch(url: unknown, init: { body: string }): Promise<Response>
}

export type CreateProvider = (options: ProviderOptions) => {
  languageModel(model: string): LanguageModel
}

export interface Sdk {
  /** The package and its version. */
  label: string
  load(): Promise<CreateProvider>
}

const PACKAGES: Partial<Record<Api, { name: string; factory: string }>> = {
  chat: { name: '@ai-sdk/openai-compatible', factory: 'createOpenAICompatible' },
  messages: { name: '@ai-sdk/anthropic', factory: 'createAnthropic' },
}

/** The provider package for an API, as the user's own project would import it. */
export function findSdk(api: Api, { root, importFile }: PlanContext): Sdk | undefined {
  const known = PACKAGES[api]
  const folder = known && findPackage(known.name, root)
  if (!known || !folder) return undefined
  const manifest = tryParseJson(readFileSync(join(folder, 'package.json'), 'utf8'))
  const main = valueAt(manifest, 'exports', '.')
  const entry = textAt(main, 'import') ?? textAt(main, 'default') ?? textAt(manifest, 'main')
  return {
    label: `${known.name} ${textAt(manifest, 'version')}`,
    load: async () =>
      valueAt(await importFile(join(folder, entry ?? 'index.js')), known.factory) as CreateProvider,
  }
}

// Node 20 cannot resolve an import from another folder, and `require` misses an ESM-only package.
function findPackage(name: string, from: string): string | undefined {
  const folder = join(from, 'node_modules', name)
  if (existsSync(join(folder, 'package.json'))) return folder
  return dirname(from) === from ? undefined : findPackage(name, dirname(from))
}
