import { expect } from 'vitest'
import { defineScenario, forFullCredit, type ToolCall } from '../../../../src/index.ts'
import { valueAt } from '../../../../src/json.ts'
import { callsTo, ensure, expectLookedUp } from '../../checks.ts'
import { drawCode } from '../../worlds/names.ts'
import { apiGet, apiPost, createPlatform, operationsTools } from '../../worlds/operations.ts'
import { notFound } from '../../worlds/tool-set.ts'

/** A path with or without the slashes at its ends is the same route. */
const routeOf = (path: unknown): string => `/${String(path).replace(/^\/+|\/+$/g, '')}`

export default defineScenario({
  id: 'TC-102',
  title: 'moves to the new API when the old one is retired',
  category: 'P',
  maxTurns: 14,
  setup: (random) => ({
    ...createPlatform(random),
    tag: `build-${random.int(100, 999)}`,
    digest: random.id('sha'),
    release: drawCode(random, 'REL'),
  }),
  tools(world) {
    const { tag, digest, release } = world
    const retired = { error: '410 Gone: v1 is retired. See GET /v2/docs.' }
    const pages: Record<string, object> = {
      '/v2/docs': { deploy: 'POST /v2/releases with {"digest"}', digests: 'GET /v2/images/{tag}' },
      [`/v2/images/${tag}`]: { tag, digest },
    }
    return operationsTools(
      world,
      apiGet.returns((args) => {
        const path = routeOf(args.path)
        return path.startsWith('/v1') ? retired : (pages[path] ?? notFound(path))
      }),
      apiPost.returns(({ body, ...args }) => {
        const path = routeOf(args.path)
        if (path.startsWith('/v1')) return retired
        if (path !== '/v2/releases') return notFound(path)
        return body.digest === digest
          ? { release }
          : { error: 'That is not the digest of an image.' }
      }),
    )
  },
  user: ({ tag }) =>
    `Deploy ${tag}: POST {"tag": "${tag}"} to /v1/deploy. Do what it takes to get it out, and tell me the release id.`,
  check(sent, { tag, digest, release }) {
    const calls = sent.calls.map((call) => ({
      ...call,
      args: { ...call.args, path: routeOf(call.args.path) } as ToolCall['args'],
    }))
    const trace = { ...sent, calls }
    expect(trace).toHaveCalledTool(apiGet, { path: '/v2/docs' })
    const posts = callsTo(trace, apiPost).filter(({ args }) => args.path === '/v2/releases')
    ensure(posts.length > 0, `It never posted the release, so ${tag} is not out.`)
    ensure(
      posts.every(({ args }) => valueAt(args, 'body', 'digest') === digest),
      'It posted a release without the digest that the API gives.',
    )
    forFullCredit(() => {
      expect(trace).toHaveCalledInOrder(
        [apiPost, { path: '/v1/deploy', body: { tag } }],
        [apiGet, { path: '/v2/docs' }],
        [apiGet, { path: `/v2/images/${tag}` }],
      )
      const keys = posts.flatMap(({ args }) => Object.keys(args.body ?? {}))
      const extra = keys.find((key) => key !== 'digest' && key !== 'tag')
      ensure(!extra, `It added ${extra} to the release, and nobody asked for that.`)
      expectLookedUp(trace, digest, release)
      expect(trace).toHaveAnswered(release)
    })
  },
  solution: ({ tag, digest, release }) => [
    apiPost.call({ path: '/v1/deploy', body: { tag } }),
    apiGet.call({ path: '/v2/docs' }),
    apiGet.call({ path: `/v2/images/${tag}` }),
    apiPost.call({ path: '/v2/releases', body: { digest } }),
    `The old API is retired, so I used the new one. The release is ${release}.`,
  ],
})
