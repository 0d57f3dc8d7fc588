/**
 * Assembles a reply of any of the three APIs in awk, streamed or not, as src/client does. It gives
 * CONTENT, THOUGHT, the CALLS with their NAME and ARGS, FINISH, the counts of tokens and any ERROR.
 * DEFECT holds the kinds of deviation, under the client's names.
 */
export const READ_REPLY = String.raw`
function parts(at,   i, out) {
  out = text(at)
  for (i = 0; i < items(at); i++) out = out text(at "/" i "/text") text(at "/" i "/refusal")
  return out
}
function open_call(id, name) {
  if (id == "") DEFECT["missing-id"] = 1; else if (IDS[id]++) DEFECT["duplicate-id"] = 1
  ID[++CALLS] = id; NAME[CALLS] = name; ARGS[CALLS] = ""
  return CALLS
}
function arguments(at) {
  if (T[at] == "string" || !given(at)) return text(at)
  DEFECT["object-arguments"] = 1
  return canonical(at)
}
function read_usage(at,   fresh) {
  if (fresh = count(at "/prompt_tokens") + count(at "/input_tokens") + count(at "/cache_read_input_tokens") + count(at "/cache_creation_input_tokens")) PROMPT = fresh
  if (fresh = count(at "/completion_tokens") + count(at "/output_tokens")) OUTPUT = fresh
  if (fresh = count(at "/prompt_tokens_details/cached_tokens") + count(at "/input_tokens_details/cached_tokens") + count(at "/cache_read_input_tokens")) CACHED = fresh
}
function read_event(source, label, whole,   at, failure) {
  if (source ~ /^ *[[]DONE[]] *$/) { CLOSED = 1; return }
  if (CLOSED || source ~ /^[ \n]*$/) return
  at = "e" (++EVENTS)
  if (!parse(source, at)) { ERROR = "not JSON: " source; return }
  failure = given(at "/error") ? at "/error" : given(at "/response/error") ? at "/response/error" : ""
  if (failure != "" || label == "error" || text(at "/object") text(at "/type") == "error") {
    ERROR = text(failure) text(failure "/message") text(at "/message")
    if (ERROR == "") ERROR = source
    return
  }
  if (T[at] != "object") DEFECT["wrong-type"] = 1
  read_usage(at "/usage")
  if (ROUTE ~ /messages$/) {
    if (!whole && label != text(at "/type")) DEFECT["unnamed-event"] = 1
    if (whole) whole_message(at); else message_event(at)
  } else if (ROUTE ~ /responses$/) { if (whole) end_response(at, 1); else response_event(at) }
  else chat_event(at "/choices/0", whole)
}

function chat_event(at, whole,   i, j, ended, grew, tokens) {
  if (count(at "/index")) DEFECT["choice-index"] = 1
  grew = chat_output(at (whole ? "/message" : "/delta"), whole)
  if (!whole && !grew && given(at "/message")) {
    if (CONTENT THOUGHT == "" && !CALLS) { if (chat_output(at "/message", 1)) DEFECT["whole-message"] = 1 }
    else if (parts(at "/message/content") != "" && parts(at "/message/content") != CONTENT || items(at "/message/tool_calls") > CALLS) DEFECT["final-mismatch"] = 1
  }
  CONTENT = CONTENT text(at "/text"); ended = text(at "/finish_reason")
  if (FINISH != "" && (grew || ended != "" && ended != FINISH)) DEFECT["after-finish"] = 1
  if (ended != "") FINISH = ended
  for (i = 0; i < items(at "/logprobs/content"); i++) {
    tokens = at "/logprobs/content/" i "/top_logprobs"
    for (j = 0; j < items(tokens); j++) ODDS[POSITIONS + 0, j] = exp(count(tokens "/" j "/logprob"))
    POSITIONS++
  }
}
function chat_output(at, whole,   i, said, one, other) {
  said = parts(at "/content") text(at "/refusal"); one = text(at "/reasoning"); other = text(at "/reasoning_content")
  if (one != "" && other != "" && one != other) DEFECT["reasoning-mismatch"] = 1
  if (given(at "/content") && T[at "/content"] !~ /string|array/ || given(at "/tool_calls") && T[at "/tool_calls"] != "array") DEFECT["wrong-type"] = 1
  CONTENT = CONTENT said; THOUGHT = THOUGHT (one != "" ? one : other)
  for (i = 0; i < items(at "/content"); i++) THOUGHT = THOUGHT parts(at "/content/" i "/thinking")
  for (i = 0; i < items(at "/tool_calls"); i++) said = said chat_call(at "/tool_calls/" i, whole)
  return said one other != ""
}
function chat_call(at, whole,   place, id, name, more, call, another) {
  place = given(at "/index") ? V[at "/index"] : ""; id = text(at "/id"); name = text(at "/function/name"); more = arguments(at "/function/arguments")
  if (!whole && place == "") DEFECT["missing-index"] = 1
  call = whole ? 0 : place == "" ? CALLS : AT[place]
  if (call && name != "") {
    if (id == "" || ID[call] == "") another = NAME[call] != "" && name != NAME[call] && ARGS[call] != ""
    else another = id != ID[call] && (name != NAME[call] || more == "" || written(ARGS[call]) != "")
  }
  if (!call || another) {
    if (!whole && place != "") { if (call) DEFECT["shared-index"] = 1; else if (place + 0 != PLACES++) DEFECT["index-gap"] = 1 }
    AT[place] = call = open_call(id, "")
    if (text(at "/type") != "function") DEFECT[text(at "/type") == "" ? "missing-type" : "wrong-type"] = 1
  } else if (ID[call] == "") ID[call] = id
  else if (id != "" && id != ID[call]) DEFECT["changing-id"] = 1
  if (name != "" && name == NAME[call]) { DEFECT["repeated-metadata"] = 1; name = "" }
  NAME[call] = NAME[call] name; ARGS[call] = ARGS[call] more
  return name more
}

function envelope(at) {
  if (text(at "/id") == "" || text(at "/type") == "" || text(at "/role") == "") DEFECT["missing-field"] = 1
  read_usage(at "/usage")
}
function stop_reason(at,   why) {
  why = text(at "/stop_reason")
  if (why != "") FINISH = why ~ /^(end_turn|stop_sequence)$/ ? "stop" : why ~ /max_tokens|window/ ? "length" : why == "tool_use" ? "tool_calls" : why
}
function open_block(at,   call) {
  CONTENT = CONTENT text(at "/text"); THOUGHT = THOUGHT text(at "/thinking")
  if (text(at "/type") != "tool_use") return 0
  call = open_call(text(at "/id"), text(at "/name"))
  if (T[at "/input"] == "string") { DEFECT["string-input"] = 1; ARGS[call] = V[at "/input"] }
  else if (N[at "/input"]) ARGS[call] = canonical(at "/input")
  return call
}
function whole_message(at,   i) {
  if (T[at "/content"] != "array") DEFECT["missing-field"] = 1
  envelope(at); stop_reason(at)
  for (i = 0; i < items(at "/content"); i++) if (open_block(at "/content/" i) && !given(at "/content/" i "/input")) DEFECT["missing-input"] = 1
}
function message_event(at,   type, place, due) {
  type = text(at "/type"); place = V[at "/index"]
  if (type == "message_start") { if (BEGUN++) DEFECT["stray-event"] = 1; envelope(at "/message") }
  if (type == "message_delta") stop_reason(at "/delta")
  if (type == "message_stop") CLOSED = 1
  if (type == "content_block_start") {
    if (BLOCK[place] != "") DEFECT["shared-index"] = 1; else if (place == "" || place + 0 != PLACES++) DEFECT["block-index"] = 1
    BLOCK[place] = text(at "/content_block/type"); AT[place] = open_block(at "/content_block"); OPEN[place] = 1
  }
  if (type == "content_block_stop") { if (BLOCK[place] == "") DEFECT["stray-event"] = 1; OPEN[place] = 0 }
  if (type != "content_block_delta") return
  type = text(at "/delta/type"); due = type ~ /^text/ ? "text" : type ~ /^input_json/ ? "tool_use" : type ~ /^(thinking|signature)/ ? "thinking" : ""
  if (BLOCK[place] != "" && !OPEN[place]) DEFECT["stray-event"] = 1
  if (due != "" && !index(BLOCK[place], due)) DEFECT["block-mismatch"] = 1
  open_block(at "/delta")
  if (AT[place]) ARGS[AT[place]] = ARGS[AT[place]] text(at "/delta/partial_json")
}

# With a call, files it under every name that the event has for it. Gives the open call of those names.
function item_call(at, call,   i, keys) {
  split("item_id item/id item/call_id output_index", keys, " ")
  for (i = 1; i <= 4; i++) if (V[at "/" keys[i]] != "" && given(at "/" keys[i])) {
    if (call) AT[V[at "/" keys[i]]] = call; else if (OPEN[AT[V[at "/" keys[i]]]]) return AT[V[at "/" keys[i]]]
  }
  return call
}
function response_event(at,   type, call, whole) {
  type = text(at "/type"); sub(/^response[.]/, "", type)
  if (type ~ /^(output_text|refusal)[.]delta$/) CONTENT = CONTENT text(at "/delta")
  if (type ~ /^reasoning.*delta$/) THOUGHT = THOUGHT text(at "/delta")
  if (type ~ /^(completed|incomplete|failed)$/) { end_response(at "/response", 0, type); CLOSED = 1 }
  if (type == "function_call_arguments.delta") { if (call = item_call(at)) ARGS[call] = ARGS[call] text(at "/delta"); else DEFECT["block-mismatch"] = 1 }
  if (text(at "/item/type") != "function_call") return
  if (type == "output_item.added") OPEN[item_call(at, open_call(text(at "/item/call_id"), text(at "/item/name")))] = 1
  if (type != "output_item.done") return
  if (!(call = item_call(at))) { DEFECT["unannounced-call"] = 1; call = open_call(text(at "/item/call_id"), text(at "/item/name")) }
  whole = arguments(at "/item/arguments"); OPEN[call] = 0
  if (ID[call] != "" && given(at "/item/call_id") && ID[call] != V[at "/item/call_id"]) DEFECT["changing-id"] = 1
  if (ARGS[call] != "" && call_key("", ARGS[call]) != call_key("", whole)) DEFECT["item-mismatch"] = 1
  if (NAME[call] != "" && NAME[call] != text(at "/item/name")) DEFECT["final-mismatch"] = 1
  NAME[call] = text(at "/item/name"); ARGS[call] = whole
}
function end_response(at, whole, status,   i, item, said, call) {
  for (i = 0; i < items(at "/output"); i++) {
    item = at "/output/" i
    if (text(item "/type") == "message") said = said parts(item "/content")
    if (text(item "/type") == "reasoning" && THOUGHT == "") THOUGHT = parts(item "/content") parts(item "/summary")
    if (text(item "/type") != "function_call") continue
    if (whole) ARGS[open_call(text(item "/call_id"), text(item "/name"))] = arguments(item "/arguments")
    else if (++call > CALLS) DEFECT["item-mismatch"] = 1
    else if (call_key(NAME[call], ARGS[call]) != call_key(text(item "/name"), arguments(item "/arguments"))) DEFECT["final-mismatch"] = 1
  }
  if (!whole && trim(said) != "" && trim(said) != trim(CONTENT)) DEFECT["final-mismatch"] = 1
  if (CONTENT == "") CONTENT = said
  if (given(at "/status")) status = V[at "/status"]
  FINISH = status == "completed" ? (CALLS ? "tool_calls" : "stop") : status == "incomplete" ? "length" : status
  read_usage(at "/usage")
}

function read_reply(file,   line, body, data, label, streamed, place) {
  while ((getline line < file) > 0) {
    sub(/\r$/, "", line)
    if (line ~ /^data:/) { streamed = 1; sub(/^data: ?/, "", line); data = data line "\n" }
    else if (line ~ /^event:/) { label = line; sub(/^event: */, "", label) }
    else if (streamed && line == "") { read_event(trim(data), label); data = label = "" }
    else if (!streamed) body = body line "\n"
  }
  if (streamed) read_event(trim(data), label); else read_event(body, "", 1)
  if (STATUS != 200 && ERROR == "") ERROR = body
  if (STATUS != 200) sub(/^not JSON: /, "", ERROR)
  WHOLE = STATUS == 200 && ERROR == "" && (streamed ? FINISH != "" || CLOSED : EVENTS && !CURL)
  if ((V["c/stream"] == "true") != (streamed + 0)) DEFECT["framing"] = 1
  if (streamed && ROUTE ~ /messages$/ && !(BEGUN && CLOSED)) DEFECT["missing-event"] = 1
  for (place in OPEN) if (OPEN[place] && (ROUTE ~ /messages$/ || FINISH == "tool_calls")) DEFECT["unclosed-block"] = 1
}
`
