// The one test file of every target. Vite runs it, so an import from here can load TypeScript.
// The dynamic import keeps the rest out of this file's bundle, and so out of Vite's way.
const { defineTargetTests } = await import('./define-tests.ts')

await defineTargetTests((path) => import(/* @vite-ignore */ path))

export {}
