import { register } from 'node:module'
import { pathToFileURL } from 'node:url'
import { ownModule } from '../own-package.ts'

let ready: Promise<void> | undefined

/** Imports a user's JavaScript or TypeScript file where there is no Vite to compile it. */
export async function importOutsideVitest(path: string): Promise<unknown> {
  ready ??= installLoaders()
  await ready
  return import(pathToFileURL(path).href)
}

async function installLoaders(): Promise<void> {
  const tsx = await import('tsx/esm/api')
  tsx.register()
  const data = { entry: pathToFileURL(ownModule('src/main-entry')).href }
  register(pathToFileURL(ownModule('src/session/resolve-hooks')), { data })
}
