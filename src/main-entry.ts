import { withBuiltIns } from '../suites/index.ts'
import * as library from './index.ts'

export * from './index.ts'

// It takes a target as a config file gives it, so every suite's settings must be known.
export const converse: typeof library.converse = withBuiltIns(library.converse)
