import { defineConfig } from 'vitest/config'
import { toolEval } from './src/plugin/index.ts'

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
      {
        test: {
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: ['test/live/**', 'test/package/**'],
          globalSetup: 'test/support/build.ts',
          testTimeout: 120_000,
          hookTimeout: 120_000,
          isolate: false,
          maxWorkers: 2,
          sequence: { groupOrder: 1 },
        },
      },
    ],
  },
})
