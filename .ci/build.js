// Bundles the sources into dist/, since a few files load much faster than hundreds. The
// dependencies that every run loads go in too, and the others stay outside.
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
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

/** What nearly every run loads. Each is one file, with all that it imports and no earlier one holds. */
const LAYERS = {
  settings: ['src/session/resolve-target', 'src/run/exit-code'],
  records: ['src/run/stored-run', 'src/run/build-record', 'src/run/plan'],
  reporting: ['src/session/report-runs', 'src/session/watch-run'],
  session: ['src/session/session'],
  scenarios: ['suites/tool-calls/index', 'suites/tool-calls/sets/core'],
}

const BUNDLED = [
  'commander',
  'dotenv',
  'eventsource-parser',
  'fast-string-width',
  'fastest-levenshtein',
  'picocolors',
  'undici',
  'zod',
]

/** In place of undici's index, which also loads fetch, WebSocket, mocks and caches. */
const UNDICI = `
  require('./lib/dispatcher/dispatcher').prototype.request = require('./lib/api/api-request')
  export const Pool = require('./lib/dispatcher/pool')`

/** What undici loads only for a form, or on a processor without SIMD, comes from its own package. */
const SELDOM = /^\.\.\/(web\/fetch\/body|llhttp\/llhttp-wasm)\.js$/

const leaveOutUnused = {
  name: 'leave-out-unused',
  load: { filter: { id: /node_modules.undici.index\.js$/ }, handler: () => UNDICI },
  resolveId: {
    filter: { id: SELDOM },
    handler: (id) => ({ id: id.replace('..', 'undici/lib'), external: true }),
  },
}

const { dependencies, peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'))
const external = Object.keys({ ...dependencies, ...peerDependencies })
  .filter((name) => !BUNDLED.includes(name))
  .map((name) => new RegExp(`^${name}(/|$)`))

rmSync('dist', { recursive: true, force: true })
const { output } = await build({
  input: Object.fromEntries([...EXPORTED, ...STARTED].map((path) => [path, `${path}.ts`])),
  external,
  plugins: [leaveOutUnused],
  platform: 'node',
  preserveEntrySignatures: 'allow-extension',
  transform: { target: 'node20' },
  output: {
    dir: 'dist',
    // One folder down, as src/own-package.ts is, since it finds the others from where it lies.
    chunkFileNames: 'chunks/[name]-[hash].js',
    comments: { legal: false, jsdoc: false },
    codeSplitting: {
      groups: Object.entries(LAYERS).map(([name, roots], at) => ({
        name,
        test: (id) => roots.some((root) => id === resolve(`${root}.ts`)),
        priority: Object.keys(LAYERS).length - at,
      })),
    },
  },
})
chmodSync('dist/src/cli/main.js', 0o755)

const folders = output
  .flatMap(({ moduleIds = [] }) => moduleIds)
  .flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [])
const licences = [...new Set(folders)].sort().map((folder) => {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name))
  return `${folder.split('node_modules/').at(-1)}\n\n${readFileSync(join(folder, file), 'utf8')}`
})
writeFileSync('dist/BUNDLED-LICENSES.txt', licences.join('\n\n'))
