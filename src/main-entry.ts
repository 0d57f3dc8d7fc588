// `converse` takes a target as a config file gives it, so every suite's settings must be known.
import '../suites/index.ts'

export * from './index.ts'
