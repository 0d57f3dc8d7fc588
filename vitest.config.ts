import { defineConfig } from 'vitest/config'
import { toolEval } from './src/plugin/index.ts'

/** `unit` needs only Node. The others install real servers, peers or the package itself. */
function ownTests(name: string, folder: string, groupOrder: number, exclude: string[] = []) {
  return {
    test: {
      name,
      include: [`${folder}/**/*.test.ts`],
      exclude,
      globalSetup: 'test/support/build.ts',
      setupFiles: 'test/support/built-ins.ts',
      testTimeout: name === 'unit' ? 120_000 : 900_000,
      hookTimeout: 900_000,
      tags: [{ name: 'slow', description: 'Takes seconds, so `npm run test:slow` runs it.' }],
      isolate: false,
      maxWorkers: ['live', 'real'].includes(name) ? 1 : 2,
      sequence: { groupOrder },
    },
  }
}

export default defineConfig({
  plugins: [
    toolEval({
      targets: {
        // Its address comes from TOOL_EVAL_QWEN27B_BASE_URL or TOOL_EVAL_BASE_URL.
        qwen27b: {},
        demo: { simulator: true, short: true },
      },
    }),
  ],
  test: {
    projects: [
      ownTests('unit', 'test', 1, ['test/{live,real,package,oracles}/**']),
      ownTests('oracles', 'test/oracles', 2),
      ownTests('package', 'test/package', 3),
      ownTests('live', 'test/live', 4),
      ownTests('real', 'test/real', 5),
    ],
  },
})
