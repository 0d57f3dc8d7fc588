// Lets `npm start` and `npm test` work from a bare clone.
import { execSync } from 'node:child_process'
import { existsSync } from 'node:fs'

if (!existsSync('node_modules/vitest')) execSync('npm ci --ignore-scripts', { stdio: 'inherit' })
