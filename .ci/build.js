// Compiles the sources into dist/. Every dependency stays outside, so that users get its fixes.
import { chmodSync, readFileSync, rmSync } from 'node:fs'
import { build } from 'rolldown'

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

const { dependencies, peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'))
const external = Object.keys({ ...dependencies, ...peerDependencies }).map(
  (name) => new RegExp(`^${name}(/|$)`),
)

rmSync('dist', { recursive: true, force: true })
await build({
  input: Object.fromEntries([...EXPORTED, ...STARTED].map((path) => [path, `${path}.ts`])),
  external,
  platform: 'node',
  preserveEntrySignatures: 'allow-extension',
  transform: { target: 'node20' },
  output: {
    dir: 'dist',
    // One folder down, as src/own-package.ts is, since it finds the others from where it lies.
    chunkFileNames: 'chunks/[name]-[hash].js',
    comments: { legal: false, jsdoc: false },
  },
})
chmodSync('dist/src/cli/main.js', 0o755)
