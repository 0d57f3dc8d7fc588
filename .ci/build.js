// Bundles the sources into dist/. Every run loads them twice, once in Vitest's main process and once
// in a worker, and a few files load much faster than hundreds. So the dependencies that every
// run loads go in too, and the others stay outside.
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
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

const BUNDLED = [
  'commander',
  'dotenv',
  'eventsource-parser',
  'fastest-levenshtein',
  'picocolors',
  'string-width',
  'undici',
  'zod',
]

/** In place of undici's index, which also loads fetch, WebSocket, mocks and caches. */
const UNDICI = `
  Object.assign(require('./lib/dispatcher/dispatcher').prototype, require('./lib/api'))
  export const EnvHttpProxyAgent = require('./lib/dispatcher/env-http-proxy-agent')
  export const Pool = require('./lib/dispatcher/pool')`

const leaveOutUnused = {
  name: 'leave-out-unused',
  setup({ onLoad }) {
    onLoad({ filter: /node_modules.undici.index\.js$/ }, () => ({ contents: UNDICI }))
    // Only from a namespace import can esbuild tell which parts of zod are used.
    onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace(
        /^import \{ z \} from 'zod'/m,
        "import * as z from 'zod'",
      ),
      loader: 'ts',
    }))
  },
}

const { dependencies, peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'))
const packages = Object.keys({ ...dependencies, ...peerDependencies })

rmSync('dist', { recursive: true, force: true })
const { metafile } = await build({
  entryPoints: [...EXPORTED, ...STARTED].map((path) => `${path}.ts`),
  outbase: '.',
  outdir: 'dist',
  // One folder down, as src/own-package.ts is, since it finds the others from where it lies.
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  external: packages.filter((name) => !BUNDLED.includes(name)),
  plugins: [leaveOutUnused],
  // Bundled CommonJS asks for Node's own modules with `require`.
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'\nconst require = requireFrom(import.meta.url)",
  },
  metafile: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  logLevel: 'warning',
})
chmodSync('dist/src/cli/main.js', 0o755)

const folders = Object.keys(metafile.inputs).flatMap(
  (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
)
const licences = [...new Set(folders)].sort().map((folder) => {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name))
  return `${folder.split('node_modules/').at(-1)}\n\n${readFileSync(join(folder, file), 'utf8')}`
})
writeFileSync('dist/BUNDLED-LICENSES.txt', licences.join('\n\n'))
