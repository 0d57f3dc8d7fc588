import { registerBuiltIns } from '../../suites/index.ts'

// The front doors do this, and most tests and benchmarks go past them.
registerBuiltIns()
