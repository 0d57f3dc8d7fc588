import type { InitializeHook, ResolveHook } from 'node:module'

// Module hooks that let a scenario file load outside Vitest as it does inside.

let entry = ''

export const initialize: InitializeHook<{ entry: string }> = (data) => {
  entry = data.entry
}

/** Gives the file our own copies, which also works in a folder with nothing installed. */
export const resolve: ResolveHook = async (specifier, context, next) => {
  if (specifier === 'vitest-tool-eval') return next(entry, context)
  const ours = { ...context, parentURL: entry }
  if (specifier === 'vitest') return next(specifier, ours)
  if (specifier === 'zod')
    return Promise.resolve(next(specifier, context)).catch(() => next(specifier, ours))
  const resolved = await next(specifier, context)
  // Vite reads TypeScript as an ES module whatever package.json says, and Vitest cannot be required.
  return /\.ts$/.test(resolved.url) ? { ...resolved, format: 'module' } : resolved
}
