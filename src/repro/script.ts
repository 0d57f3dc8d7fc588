import type { Reproduction, Step } from './collect.ts'

export const SCRIPT_MARK = '# Sends the bodies in requests/ to a server, and prints each response.'

const HEAD = `#!/bin/sh
${SCRIPT_MARK}
# Usage: [API_KEY=...] sh repro.sh http://localhost:8000/v1
base=\${1:-$BASE_URL}
[ -n "$base" ] || { echo "Usage: [API_KEY=...] sh $0 BASE_URL" >&2; exit 2; }
base=\${base%/}
case $base in */v[0-9] | */v[0-9]beta* | */v[0-9]/openai) ;; *) base=$base/v1 ;; esac
case $0 in */*) cd "\${0%/*}" || exit 2 ;; esac

status=0
send() {
  route=$1 file=$2
  set --
  [ -z "$API_KEY" ] || set -- -H "Authorization: Bearer $API_KEY"
  if [ "$route" = messages ]; then
    set -- "$@" -H 'anthropic-version: 2023-06-01'
    [ -z "$API_KEY" ] || set -- "$@" -H "x-api-key: $API_KEY"
  fi
  echo "== POST $route < $file"
  curl -sS -N -g "$base/$route" -H 'Content-Type: application/json' -H 'Expect:' "$@" \\
    --data-binary "@$file" -w '\\n== HTTP %{http_code}\\n\\n' || status=1
}
`

/** A POSIX script. Nothing from the run is in it but routes and file names, which are plain words. */
export function renderScript({ steps, rounds, atOnce }: Reproduction): string {
  const sends = ({ requests }: Step): string[] =>
    requests.map(({ path, file }) => `send ${path} ${file}`)
  const others = steps.slice(0, -1)
  const lines = atOnce
    ? [
        ...others.map((step) => `{ ${sends(step).join('; ')}; } >/dev/null &`),
        ...steps.slice(-1).flatMap(sends),
        'wait',
      ]
    : steps.flatMap(sends)
  const body =
    rounds > 1
      ? [
          'round=0',
          `while [ $((round += 1)) -le ${rounds} ]; do`,
          ...lines.map((line) => `  ${line}`),
          'done',
        ]
      : lines
  return `${HEAD}\n${body.join('\n')}\nexit $status\n`
}
