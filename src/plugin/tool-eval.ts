import { defineTargetTests } from './define-tests.ts'

// The one test file of every target. Vite runs it, so an import from here can load TypeScript.
await defineTargetTests((path) => import(/* @vite-ignore */ path))
