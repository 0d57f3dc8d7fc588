// Bundles the sources into dist/. Every run loads them twice, once in Vitest's main process and once
// in a worker, and a few files load much faster than hundreds. Dependencies stay outside.
import { chmodSync, rmSync } from 'node:fs'
import { build } from 'esbuild'

const EXPORTED = ['src/main-entry', 'src/plugin/index', 'src/session/simulator', 'reporters/index']
/** Loaded by path: the command, and each argument of `ownModule`. */
const STARTED = [
  'src/cli/main',
  'src/plugin/tool-eval',
  'src/session/resolve-hooks',
  'src/session/fresh-process-main',
  'src/server/supervisor',
  'src/record/recorder-thread',
]

rmSync('dist', { recursive: true, force: true })
await build({
  entryPoints: [...EXPORTED, ...STARTED].map((path) => `${path}.ts`),
  outbase: '.',
  outdir: 'dist',
  // One folder down, as src/own-package.ts is, since it finds the others from where it lies.
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  packages: 'external',
  format: 'esm',
  platform: 'node',
  target: 'node20',
  logLevel: 'warning',
})
chmodSync('dist/src/cli/main.js', 0o755)
