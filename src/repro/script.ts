import { QUEUES } from '../server/metrics.ts'
import { printable } from '../text/printable.ts'
import { shellCommand } from '../text/shell.ts'
import { CHECKER, CHECKER_EXIT } from './checker/index.ts'
import type { Reproduction, ScriptRequest } from './collect.ts'
import { SHARED_FILE, SHARED_MARK } from './share-messages.ts'
import { checkOf } from './signs.ts'

/** Also in the scripts of earlier releases, whose folders may be written over. */
export const SCRIPT_MARK = '# Sends the bodies in requests/ to a server'

const HEAD = `#!/bin/sh
${SCRIPT_MARK}, and checks its replies.
# Usage: sh repro.sh http://localhost:8000/v1
# Exits with 1 when the bug shows, 0 when it does not, and 125 when it cannot tell, as git bisect run expects.
# Variables: API_KEY; MODEL, to ask for another model; ROUNDS, how often to try; RAW=1, to see the raw replies.
`

const MACHINERY = `cannot_tell() { echo "CANNOT TELL: $1"; exit 125; }
bug_shows() { printf '%s\\n' "$1" "THE BUG SHOWS, in round $round of $rounds."; exit 1; }
newline='
'

base=$1
[ -n "$base" ] || base=$BASE_URL
[ -n "$base" ] || cannot_tell "give the server's address, as in: sh $0 http://localhost:8000/v1"
base=\${base%/}
case $base in */v[0-9] | */v[0-9]beta* | */v[0-9]/openai) ;; *) base=$base/v1 ;; esac
case $0 in */*) cd "\${0%/*}" || exit 125 ;; esac
[ -z "$ROUNDS" ] || rounds=$ROUNDS
[ "$rounds" -ge 1 ] 2>/dev/null || cannot_tell 'ROUNDS must be a whole number from 1.'
work=\${TMPDIR:-/tmp}/repro.$$
mkdir -m 700 "$work" || cannot_tell "cannot make $work."
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM
export LC_ALL=C MODEL model

ask() {
  [ -z "$API_KEY" ] || set -- "$@" -H "Authorization: Bearer $API_KEY"
  curl -s -g -N --connect-timeout 30 "$@"
}
is_up() { ask --max-time 30 -o /dev/null "$base/models"; }
pause() { sleep "$1" 2>/dev/null || sleep 1; }

# send NUMBER ROUTE FILE [CURL OPTION...]
send() {
  reply=$work/$1 route=$2 file=$3
  shift 3
  if [ "$route" = messages ]; then
    set -- "$@" -H 'anthropic-version: 2023-06-01'
    [ -z "$API_KEY" ] || set -- "$@" -H "x-api-key: $API_KEY"
  fi
  : >"$reply"
  # A cache salt is made fresh in each round, so that what was cold is cold again.
  salt=$$-$round- awk -v mark='${SHARED_MARK}' '
    function swap(old, new,   at) { if (at = index($0, old)) $0 = substr($0, 1, at - 1) new substr($0, at + length(old)) }
    { swap("\\"cache_salt\\":\\"", "\\"cache_salt\\":\\"" ENVIRON["salt"]) }
    index($0, mark) && (getline shared < "${SHARED_FILE}") > 0 { swap(mark, substr(shared, 2, length(shared) - 2)) }
    ENVIRON["MODEL"] != "" { swap("\\"model\\":" ENVIRON["model"], "\\"model\\":\\"" ENVIRON["MODEL"] "\\"") }
    { printf "%s", $0 }' "$file" >"$reply.sent" || { echo 401 0 >"$reply.status"; return; }
  status=$(ask --max-time 1800 "$@" "$base/$route" -H 'Content-Type: application/json' -H 'Expect:' \\
    --data-binary "@$reply.sent" -o "$reply" -w '%{http_code}')
  echo "$status $?" >"$reply.status"
}

# check NUMBER ROUTE WHAT-SHOWS-THE-BUG
check() {
  got=$(printf '%s\\n' "$3" | awk -f "$work/check.awk" "$work/$1" "$2" "$work/count")
  verdict=$?
  [ -z "$RAW" ] || { echo "== Reply $1"; cat "$work/$1"; echo; }
  last="Got, for request $1: $got"
  case $verdict in
    ${CHECKER_EXIT.absent}) ;;
    ${CHECKER_EXIT.shown}) bug_shows "$last" ;;
    ${CHECKER_EXIT.alike}) alike=$alike$last$newline ;;
    ${CHECKER_EXIT.unlike}) unlike=$last ;;
    *) unclear=$last ;;
  esac
}

check_alive() { is_up || bug_shows 'Got: the server no longer answers.'; }
# check_idle SECONDS
check_idle() {
  pause "$1"
  running=$({ ask --max-time 30 "\${base%/v1}/slots"; echo; ask --max-time 30 "\${base%/v1}/metrics"; } | awk '
    /"is_processing"/ { told = 1; slots = gsub(/"is_processing": *true/, "") }
    /^(${QUEUES.running.join('|')})[{ ]/ { told = 1; gauge += $NF }
    END { if (told) print (slots > gauge ? slots : gauge + 0) }')
  [ -n "$running" ] || cannot_tell 'the server has neither /slots nor a gauge of running requests.'
  [ "$running" = 0 ] || bug_shows "Got: the server still works on $running requests."
}

cat >"$work/check.awk" <<'END_OF_CHECKER'${CHECKER}END_OF_CHECKER

printf 'Expected: %s\\n' "$expected"
is_up || cannot_tell "curl gets no answer from the server."
round=0
while [ $((round += 1)) -le "$rounds" ]; do
  rm -f "$work/count"
  alike= unlike= unclear=
  one_round
  [ -z "$unclear" ] || { printf '%s\\n' "$unclear"; cannot_tell 'this reply is neither the bug nor a sound one.'; }
  [ -z "$alike" ] || [ -n "$unlike" ] || bug_shows "$alike"'These are the replies that were wrong.'
  [ -z "$unlike" ] || last=$unlike
done
printf '%s\\n' "$last"
[ -z "$unchecked" ] || cannot_tell "$unchecked"
echo "The bug does not show, in $rounds of $rounds rounds."
`

/** A POSIX script. Routes and file names are plain words, and all else from the run is quoted. */
export function renderScript(repro: Reproduction): string {
  const { steps, rounds, atOnce, due, model, endsServer } = repro
  const all = steps.flatMap(({ requests }) => requests)
  const lanes = steps.map(({ requests }) => sendLines(requests, all))
  const sends = atOnce
    ? [...lanes.map((lines) => `{ ${lines.join('\n    ')}\n  } &`), 'wait']
    : lanes.flat()
  const hasSigns = all.some(({ signs }) => signs?.length)
  // A count of tokens may be held against that of the request before.
  const checks = all.flatMap((request, at) =>
    request.signs?.length || all[at + 1]?.signs?.some((sign) => 'added' in sign) || !hasSigns
      ? shellCommand(['check', String(at + 1), request.path, JSON.stringify(checkOf(request))])
      : [],
  )
  const idle = all.flatMap(({ signs = [] }) => signs).find((sign) => sign.is === 'still-running')
  if (idle) checks.push(`check_idle ${idle.seconds.toFixed(3)}`)
  if (endsServer) checks.push('check_alive')
  const values = {
    expected: printable(due),
    model: JSON.stringify(model),
    rounds: String(rounds),
    unchecked: hasSigns ? '' : 'no reply shows this failure by itself. Read ISSUE.md.',
  }
  return [
    HEAD,
    ...Object.entries(values).map(([name, value]) => `${name}=${shellCommand([value])}`),
    '\none_round() {',
    ...[...sends, ...checks].map((line) => `  ${line}`),
    '}\n\n# All that follows is the same for every bug.',
    MACHINERY,
  ].join('\n')
}

function sendLines(requests: ScriptRequest[], all: ScriptRequest[]): string[] {
  return requests.flatMap((request, at) => {
    const { path, file, delayMs, beside, headers = {} } = request
    const own = Object.entries(headers).map((header) => shellCommand(['-H', header.join(': ')]))
    const options = [...limitsOf(request), ...own]
    const send = ['send', all.indexOf(request) + 1, path, file, ...options].join(' ')
    const line = delayMs ? `{ pause ${(delayMs / 1000).toFixed(3)}; ${send}; }` : send
    if (requests[at + 1]?.beside) return `${line} &`
    return beside ? [line, 'wait'] : line
  })
}

/** Keep-alive comments would end a silence, so a silent reply has a limit on its whole time too. */
function limitsOf({ abandonMs, signs }: ScriptRequest): string[] {
  if (abandonMs) return ['--max-time', Math.max(0.001, abandonMs / 1000).toFixed(3)]
  const slow = signs?.find((sign) => sign.is === 'slow')
  if (!slow) return []
  if (!slow.silent) return ['--max-time', slow.seconds.toFixed(3)]
  const seconds = Math.ceil(slow.seconds)
  return [`--speed-limit 1 --speed-time ${seconds} --max-time ${10 * seconds}`]
}
