import { CALL_MARK } from '../../client/leaks.ts'
import { PARSER_FAILURE } from '../../client/server-errors.ts'
import { THINKING_MARK } from '../../client/thinking.ts'
import { posixPattern } from './posix-pattern.ts'
import { READ_JSON } from './read-json.ts'
import { READ_REPLY } from './read-reply.ts'

/** awk itself exits with 1 or 2 when it fails, which must not read as a verdict. */
export const CHECKER_EXIT = { absent: 0, shown: 10, unknown: 11, alike: 12, unlike: 13 }

/** The defects of src/client/defects.ts, and those that only a check of the contract looks for. */
const FIND_DEFECTS = String.raw`
function trim(s) { sub(/^[ \t\r\n]+/, "", s); sub(/[ \t\r\n]+$/, "", s); return s }
function call_arguments(source) { return written(trim(source) == "" ? "{}" : source) }
function call_key(name, source,   at) { at = call_arguments(source); return name " " (at != "" ? canonical(at) : source) }
function loops(s,   last, period, unit, size) {
  s = trim(s)
  if (length(s) >= 16 && s ~ /^[^0-9=_*-]/ && substr(s, 2) == substr(s, 1, length(s) - 1)) return 1
  for (last = length(s); last >= 64; last -= 32 + int(length(s) / 50))
    for (period = 1; period <= 600 && period * 8 <= last; period++) {
      unit = substr(s, last - period + 1, period)
      size = unit ~ /^[][ \t\n0-9=_*#~|:+.,;%^(){}\/-]+$/ ? 2048 : period == 1 ? 64 : period > 40 ? period * 8 : 320
      if (size <= last && substr(s, last - size + 1, size - period) == substr(s, last - size + 1 + period, size - period)) return 1
    }
}
function bare_call(s,   i, name) {
  for (i = 0; i < items("c/tools"); i++) {
    name = V["c/tools/" i]
    if (index(s, "\"" name "\"") && s ~ /"(arguments|parameters|args|input)"/ || index(substr(s, 1, length(name) + 16), name "(")) return 1
  }
}
function find_defects(   i, budget, silent, cut, same) {
  budget = count("c/budget"); silent = !CALLS && trim(CONTENT) == ""; SAID = CONTENT
  for (i = 1; i <= CALLS; i++) {
    SAID = SAID "\n" NAME[i] " " ARGS[i]
    if (T[call_arguments(ARGS[i])] != "object" || index(ARGS[i], "\357\277\275")) DEFECT["malformed-arguments"] = 1
    if (trim(ARGS[i]) == "" && FINISH ~ /stop|tool_calls/ && ROUTE !~ /messages$/) DEFECT["blank-arguments"] = 1
    if (NAME[i] ~ CALL_MARK) DEFECT["leaked-tool-call"] = 1
    if (loops(NAME[i]) || loops(ARGS[i]) || ++same[NAME[i] ARGS[i]] >= 32) DEFECT["degenerate-output"] = 1
  }
  if (loops(CONTENT) || loops(THOUGHT) || FINISH == "repetition" || ERROR ~ /repeating the same chunk/) DEFECT["degenerate-output"] = 1
  if (tolower(ERROR) ~ PARSER_FAILURE) DEFECT["tool-parser-error"] = 1
  if (!WHOLE) return
  cut = budget && OUTPUT >= budget && (FINISH != "stop" || ROUTE ~ /responses$/ || silent || DEFECT["malformed-arguments"])
  if (cut || FINISH == "length") { DEFECT["truncated"] = 1; DEFECT["malformed-arguments"] = 0 } else if (silent) DEFECT["empty-answer"] = 1
  if (CONTENT ~ CALL_MARK || !CALLS && (THOUGHT ~ CALL_MARK || bare_call(silent ? THOUGHT : CONTENT))) DEFECT["leaked-tool-call"] = 1
  if (FINISH == "" || cut && budget > 1 && FINISH != "length" || FINISH == "tool_calls" && !CALLS || FINISH == "stop" && CALLS && V["c/named"] != "true") DEFECT["finish-reason"] = 1
  if (tolower(CONTENT) ~ THINKING_MARK) DEFECT["reasoning-in-content"] = 1
  if (budget && OUTPUT > budget + 8) DEFECT["over-budget"] = 1
  if (!PROMPT || !OUTPUT || CACHED > PROMPT) DEFECT["wrong-usage"] = 1
}
`

/** A function for each `Sign` of src/run/sign.ts. It gives 1, 0, or -1 when the reply cannot tell. */
const JUDGE = String.raw`
# The share of the first words of one text that another has too.
function overlap(one, other, most,   i, n, words, found) {
  n = split(tolower(one), words, /[^a-z0-9\200-\377]+/); other = tolower(other)
  if (n > most) n = most
  for (i = 1; i <= n; i++) if (words[i] == "" || index(other, words[i])) found++
  return n ? found / n : 1
}
function figures(s) { gsub(/[^0-9]/, "", s); return s }
function same_calls(list,   i, left) {
  for (i = 1; i <= CALLS; i++) left[call_key(NAME[i], ARGS[i])]++
  for (i = 0; i < items(list); i++) if (!left[call_key(V[list "/" i "/name"], V[list "/" i "/arguments"])]--) return 0
  return items(list) == CALLS + 0
}
function distance(list,   i, j, sum) {
  for (i = 0; i < items(list); i++) for (j = 0; j < items(list "/" i); j++) sum += (sqrt(count(list "/" i "/" j)) - sqrt(ODDS[i, j] + 0)) ^ 2
  return sum
}
function outside(n, sign) { return n < count(sign "/min") || given(sign "/max") && n > count(sign "/max") }
function shows(sign,   is, i, at, rest) {
  is = V[sign "/is"]
  if (is == "defect" && DEFECT[V[sign "/kind"]] && (WHOLE || V[sign "/kind"] ~ /^(degenerate-output|tool-parser-error)$/)) return 1
  if (is == "refused" && STATUS == count(sign "/status") && overlap(V[sign "/words"], ERROR, 12) >= 0.5) return 1
  if (is == "broken" && !WHOLE && CURL != 28 && (STATUS == 200 || STATUS == 0 || STATUS == 502)) return 1
  if (is == "slow" && CURL == 28) return 1
  if (is == "answered" && STATUS ~ /^(400|413|422)$/) return 0
  if (!WHOLE) return -1
  if (is == "answered") return 1
  if (is == "cache-miss") return PROMPT ? CACHED + 0 < count(sign "/min") : -1
  if (is == "other-calls") return !same_calls(sign "/calls")
  if (is == "other-text") return call_key("", trim(CONTENT)) != call_key("", trim(V[sign "/text"]))
  if (is == "same") {
    rest = V[sign "/text"]; at = substr(CONTENT, 1, length(rest) + 200)
    return same_calls(sign "/calls") && (CALLS || overlap(rest, at, 200) >= 0.7 && overlap(at, rest, 200) >= 0.7 && figures(rest) == figures(at))
  }
  if (is == "off-format") return (at = written(CONTENT)) == "" || !fits(at, sign "/schema", sign "/schema")
  if (is == "probabilities") return POSITIONS ? distance(sign "/bad") < distance(sign "/good") : -1
  if (is == "prompt-tokens") {
    if (V[sign "/added"] != "true") return PROMPT ? outside(PROMPT, sign) : -1
    COMPARED = 1
    return PROMPT && BEFORE ? outside(PROMPT - BEFORE, sign) : -1
  }
  if (is == "holds") {
    for (rest = SAID; V[sign "/text"] != "" && (at = index(rest, V[sign "/text"])); i++) rest = substr(rest, at + length(V[sign "/text"]))
    return i >= (given(sign "/times") ? count(sign "/times") : 1)
  }
  rest = SAID
  for (i = 0; i < items(sign "/texts"); i++) {
    if (!(at = index(rest, V[sign "/texts/" i]))) return 1
    rest = substr(rest, at + 1)
  }
  for (i = 1; i <= CALLS; i++) {
    if (is == "call-count" && given(sign "/name") && NAME[i] != V[sign "/name"]) return 1
    if (is == "off-schema" && (T[at = sign "/tools/" NAME[i]] == "" || !fits(call_arguments(ARGS[i]), at, at))) return 1
  }
  return is == "call-count" && outside(CALLS + 0, sign)
}
function brief(s) {
  if (length(s) > 400) { s = substr(s, 1, 400); sub(/[\300-\377][\200-\277]*$/, "", s); s = s "..." }
  gsub(/\n/, "\\n", s); gsub(/[\001-\037\177]|\302[\200-\237]/, "?", s)
  return s
}
function describe(   i, out, kind) {
  out = STATUS ? "HTTP " STATUS : "no response"
  if (CURL) out = out (CURL == 28 ? ", timed out" : ", curl's error " CURL)
  if (STATUS == 200 && !WHOLE) out = out ", broken off"
  if (FINISH != "") out = out ", finish reason " brief(FINISH)
  if (PROMPT) out = out ", " PROMPT " prompt tokens" (COMPARED ? " (the request before: " BEFORE ")" : "") ", " (OUTPUT + 0) " output tokens"
  if (ERROR != "") out = out "\n  error: " brief(trim(ERROR))
  if (THOUGHT != "") out = out "\n  reasoning: " brief(THOUGHT)
  if (CONTENT != "") out = out "\n  answer: " brief(CONTENT)
  for (i = 1; i <= CALLS && i <= 5; i++) out = out "\n  call: " brief(NAME[i] " " ARGS[i])
  if (CACHED) out = out "\n  cached prompt tokens: " CACHED
  if (POSITIONS) out = out "\n  likeliest first tokens: " ODDS[0, 0] ", " ODDS[0, 1] ", " ODDS[0, 2]
  if (WHOLE && !CALLS) out = out "\n  no call"
  for (kind in DEFECT) if (WHOLE && DEFECT[kind]) out = out "\n  defect: " kind
  return out
}
BEGIN {
  CALL_MARK = ${posixPattern(CALL_MARK)}
  THINKING_MARK = ${posixPattern(THINKING_MARK)}
  PARSER_FAILURE = ${posixPattern(PARSER_FAILURE)}
  reply = ARGV[1]; ROUTE = ARGV[2]; counted = ARGV[3]; ARGC = 1
  getline line; parse(line, "c")
  getline line < (reply ".status"); split(line, outcome, " "); STATUS = outcome[1] + 0; CURL = outcome[2] + 0
  if ((getline BEFORE < counted) > 0) BEFORE += 0
  close(counted)
  read_reply(reply); find_defects()
  print PROMPT + 0 > counted
  for (n = 0; n < items("c/signs"); n++) {
    found = shows("c/signs/" n)
    if (found < 0) verdict[${CHECKER_EXIT.unknown}] = 1
    else if (V["c/signs/" n "/is"] == "same") verdict[found ? ${CHECKER_EXIT.alike} : ${CHECKER_EXIT.unlike}] = 1
    else if (found) verdict[${CHECKER_EXIT.shown}] = 1
  }
  print describe()
  for (n = ${CHECKER_EXIT.shown}; n <= ${CHECKER_EXIT.unlike}; n++) if (n in verdict) exit n
}
`

/** The awk program with which `repro.sh` judges one reply. It reads the check from its input. */
export const CHECKER = [READ_JSON, READ_REPLY, FIND_DEFECTS, JUDGE].join('')
