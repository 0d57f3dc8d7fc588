import { field, seconds, text } from '../fields.ts'
import { setting } from '../setting.ts'

/** The value of `launch` that stands for the recipe's own command. */
export const RECIPE_COMMAND = 'recipe'

const metricsAddress = field<string>(
  'an address such as http://localhost:8000/metrics, with no password or query',
  (value) => {
    if (typeof value !== 'string') return undefined
    const url = URL.parse(value.includes('://') ? value : `http://${value}`)
    if (!url || !/^https?:$/.test(url.protocol)) return undefined
    if (url.username || url.password || url.search) return undefined
    return `${url.origin}${url.pathname.replace(/^\/(v1\/?)?$/, '/metrics')}`
  },
)

export const launch = {
  wait: setting(seconds().optional(), {
    value: 'S',
    description:
      'Wait this long for a server that is still loading. After a launch, 30m by default.',
  }),
  metricsUrl: setting(metricsAddress.optional(), {
    value: 'URL',
    description: "The server's Prometheus page, when it is not /metrics beside the API.",
    shapesCases: true,
  }),
  recipe: setting(text().optional(), {
    value: 'FILE',
    description: 'A sparkrun or spark-vllm-docker recipe that gives the port, model and window.',
    shapesCases: true,
  }),
  launch: setting(text().optional(), {
    value: 'COMMAND',
    description: `Start the server with this shell command, and stop it afterwards. "${RECIPE_COMMAND}" is the recipe's own.`,
    shapesCases: true,
  }),
}
