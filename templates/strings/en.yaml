# The interface in English. To add a language, copy this file to <code>.yaml and translate it.
# A string with {n} may have a form for each plural category of your language: zero, one, two, few, many, other.
language:
  name: English
list_separator: "; "
more: and {n} more
nav:
  skip: Skip to the content
  preview: Preview with drafts. This is not published, and must not be cited.
  site: Site
  crumbs: Breadcrumb
  contents: On this page
  pages: Pages of cases
  pages_again: More pages of cases
  kits: Kits
  guides: Guides
  releases: Releases
  feed: Feed
  colophon: Unless marked otherwise, every count was recomputed from the raw outputs when this site was built. A grader's verdicts are counted as given. Latency, usage and charges are as reported by whoever made the run.
  models: Models
  runs: Runs
  receipt_is: A receipt is the record of one run, with every answer.
  release_is: A release is a set of files that were published together, for good.
home:
  lede: Tests of language models, with every raw output and a way to check each count yourself.
  latest: Recent runs
  empty: Nothing has been released yet.
  method: How far to trust this
  recomputed:
    title: Counts are recomputed
    text: Each build scores every raw output again against the kit's answer key, and stops if one verdict differs from the record. Where a grader decided instead, the figure names the grader.
  frozen:
    title: Nothing changes silently
    text: Results are published in releases, which freeze their files by their hashes. A mistake gets a dated notice or a new version, and the old address keeps working.
  unproved:
    title: Some things cannot be proved
    text: No hash shows that the outputs came from the named model, that no run was withheld, or that the answer key is right.
  results: How the models did
  by_model: Compare the models across tests.
  measure: {one: "{measure}, on this {n} case", other: "{measure}, on these {n} cases"}
  shared: "For each result: {notes}"
  see_run: See where they fail, answer by answer
  see_ranking: See all results, and what changed
  all_runs: See all {n} runs
  kits_intro: "A kit is one test: its cases, their expected answers, and the rules for scoring."
  by_kit: Test by test
  alone: Only {name} has a result on this test so far.
  alone_under: Only {name} has a current result under {version}.
  elsewhere: This covers only {version} of the test; other results are under {others}.
  newer: This covers only {version} of the test; newer results are under {others}.
missing:
  title: No such page
  text: Released pages keep their addresses, so this one is mistyped or was never released.
broken:
  title: The site cannot be built
  text: This page reloads when you save.
section:
  results: Results
  matrix: Every attempt
  cases: Case by case
  fields: Field by field
  cost: Latency, usage and cost
  limits: Limits
  provenance: How the run was made
  check: Check this yourself
  cite: Cite this run
  classes: Classes of cases
  rules: Rules
  self-test: Self-test
  receipts: Runs
  files: Files and hashes
  versions: Versions
mode:
  assertion_demo_verified:
    name: Demonstration
    caveat: These outputs were written to show the checks. No model was run, and nothing here is a claim about one.
  paired_run_verified:
    name: Paired run
    caveat: The publisher states that both models were run. The scoring is checked, but nothing can prove that the outputs came from these models.
  recorded_run_verified:
    name: Recorded run
    caveat: The publisher states that these outputs were recorded from a run. The scoring is checked, but nothing can prove that they came from a model.
outcome:
  accepted: accepted
  scored: scored
  ungraded: undecided
  task: wrong answer
  below_pass: did not pass
  not_whole: not fully right
  schema: schema failure
  parse: parse failure
  unfinished: refused or cut off
  transport: failed request
  incomplete: incomplete
  recorded: a round mark is a grader's verdict
  missing: missing
status:
  draft: draft
  current: current
  corrected: corrected
  disputed: disputed
  withdrawn: withdrawn
  removed: removed
  case_corrected: a case is corrected
  case_disputed: a case is disputed
  edited: edit not released
notice:
  correction: Correction
  dispute: Dispute
  withdrawal: Withdrawal
  removal: Removal
  resolution: Dispute closed
  inherited: "This is about the run whose outputs were scored again here:"
  renamed: "This is about the guide under its earlier name:"
  about: "This is about:"
  kept_case: "This notice is about an earlier version, in which the case and its expected answer were the same:"
  settled:
    dispute: This dispute has been closed.
    withdrawal: This scoring replaces the withdrawn one.
figure:
  ratio: "{count} of {of}"
  unavailable: unavailable
  ms: "{n} ms"
  interval: 95% interval {low} to {high}
  missing: {one: "{n} answer missing", other: "{n} answers missing"}
  failed_transports: {one: "{n} answer lost to a failed request", other: "{n} answers lost to failed requests"}
  failed_attempts: {one: "{n} failed request, perhaps retried", other: "{n} failed requests, retried ones included"}
  never_run: {one: "{n} planned answer never run", other: "{n} planned answers never run"}
  invalidated: {one: "{n} answer left out as invalid", other: "{n} answers left out as invalid"}
  cases_left_out: {one: "{n} case left out for too few verdicts", other: "{n} cases left out for too few verdicts"}
  range: "{low} to {high}"
  lower_is_better: lower is better
  higher_is_better: higher is better
  cut_off: {one: "{n} reply cut off", other: "{n} replies cut off"}
  altered: {one: "{n} output altered by its harness", other: "{n} outputs altered by their harness"}
  awaits_grades: nothing graded yet
  ungraded: {one: "{n} answer undecided", other: "{n} answers undecided"}
  without_ungraded: {one: "leaves out {n} undecided answer", other: "leaves out {n} undecided answers"}
  settled_by_grade: {one: "{n} answer settled by a grade", other: "{n} answers settled by a grade"}
  from_to: "{low} to {high}"
  graded_by: as graded by {names}
  served_as: served as {names}
  authored: authored outputs
  points: "{n} points"
  named: "{label} {value}"
# What the link text `=` becomes. A kind of figure with no string here gets `ratio` or `other`.
claim:
  task-acceptance: "{model} got {count} of {of} right ({percent})"
  first-attempt-acceptance: "{model} got {count} of {of} right at the first attempt ({percent})"
  schema-pass: "{model} kept to the required format in {count} of {of} replies ({percent})"
  class: "{model} got {count} of {of} right in the class “{subject}” ({percent})"
  wrong: "{model} got “{subject}” wrong in {count} of {of} replies ({percent})"
  wins-over: "{model} did better than {rival} on {count} of {of} cases ({percent})"
  leads: "{model} leads {rival} by {value}"
  trails: "{model} trails {rival} by {value}"
  level: "{model} is level with {rival}"
  ratio: "{model} scored {value} ({percent}) on {measure}"
  other: "{model}’s {measure} came to {value}"
  unshared: "{model} and {rival} have no case on which both have a verdict"
  clear: "{lead}, more than chance explains"
  chance: "{lead}, which chance could explain"
  open: "{lead}, which open answers could undo"
  overall: "{model} has {value} overall"
  mean_of: the mean of {kits}
source:  # the note that says what a cited figure is
  mark: What this figure is (note {mark})
  other_settings: with other settings
  retested: "tested again since: {result}"
  rescored: "now {result}"
  retested_briefly: tested again since
  model_retested: "{model} has since been tested again: {result}"
# The words by which the numbers in a citation are read, with commas between them. No page shows them.
claims:
  percent: percent, per cent, pct, pc
  points: point, points, percentage point, percentage points, pp, pt, pts
  milliseconds: millisecond, milliseconds, msec, msecs
  seconds: second, seconds, sec, secs
  dollars: dollar, dollars, US dollars, USD, bucks
  cents: cent, cents
  tokens: token, tokens
  thousand: thousand
  million: million
  other_units: >-
    min, mins, minute, minutes, hour, hours, day, days, microseconds, µs, ns, euro, euros, EUR, pounds, GBP, yen,
    per mille, basis points, hundred, billion, fold
  of: of, out of  # 77 of 90
  articles: the, all, both, a, its, possible
  above: over, above, more than
  below: under, below, less than, fewer than
  at_least: at least
  at_most: at most
  about: about, around, roughly, approximately
  labels: case, run, version, release, table, figure, section, page, part, repetition, attempt  # table 2
  interval: interval, intervals, confidence, CI, CIs  # after 95%
figures:
  task-acceptance: Answers accepted
  first-attempt-acceptance: Accepted at the first attempt
  schema-pass: Replies in the right format
  precision: Precision
  recall: Recall
  f1: F1
  f1-of: F1 ({field})
  macro-f1-of: Macro-F1 ({field})
  score: Mean score
  score-of: Mean {name}
  pass-any-of: pass@{name}
  pass-all-of: pass^{name}
  class-of: Answers accepted in the class {name}
  wrong-of: Answers that fail on {name}
  lead-over-of: Lead over {name}
  wins-over-of: Cases won against {name}
  parts: Checks passed
  attempts: Attempts
  failed-transports: Failed requests, retried ones included
  missing-cells: Missing answers
  unfinished-replies: Replies refused or cut off
  latency-median: Median latency
  latency-p95: 95th percentile latency
  latency-max: Longest latency
  input-tokens: Input tokens, cached ones included
  output-tokens: Output tokens
  cache-read-tokens: Tokens read from cache
  cache-write-tokens: Tokens reported as cache writes
  list-cost: Cost at list prices
  reported-cost: Charge that the gateway reported
  cost-per-accepted: Cost per accepted answer
  right-labels-of: Right labels ({field})
run:
  named: run {run}
  title:
    kit: "{kit}:"
    demo: a demonstration of the checks
    pair: "{first} and {second}"
    many: "{n} models"
  grid:
    one: "{cases} × {repetitions} = {n} answer asked of each model."
    other: "{cases} × {repetitions} = {n} answers asked of each model."
  repetitions: {one: "{n} repetition", other: "{n} repetitions"}
  accepted: "{ratio} accepted"
  cells_accepted: accepted
  attempts: {one: "{n} attempt:", other: "{n} attempts:"}
  attempts_beside:
    one: "The bar shows how {n} attempt ended:"
    other: "The bar shows how {n} attempts ended:"
  does_not_show: What this does not show.
  all_limits: All limits
  sampled: "The intervals assume that the cases were drawn at random from this population: {population}."
  withheld:
    not_random: The figures describe these cases in this run, support no statistical claim, and name no winner.
    demo: Demonstration outputs get no interval.
    repeated_inputs: Many cases share an input, so no interval is given.
  rescored_from: "These outputs were first released under another answer key or scorer, with this result:"
  rescored_as: "The same outputs were later scored again, with this result:"
results:
  model: Model
  unnamed: "{n} systems"
  any_format: Replies (this test allows any format)
  outcomes: How the attempts ended
  uneven_grid: {one: "{cases}, and {n} answer asked of each model.", other: "{cases}, and {n} answers asked of each model."}
  origin:
    assertion_demo_verified: These outputs were written to show the checks. No model was run, and nothing here is a claim about one.
    paired_run_verified: The publisher states that both models were run. Nothing can prove that the outputs came from these models.
    recorded_run_verified: The publisher states that these outputs were recorded from a run. Nothing can prove that they came from a model.
  recorded: Verdicts that rest on a grade are as graded by {names}. They are counted here, and not recomputed.
  no_grades: This test needs grades, and none is recorded.
  also_recomputed: The test's other rules are applied again to each output.
  label:
    task-acceptance: Accepted
    schema-pass: Replies in the right format
    pass-any-of: Right at least once in {name} (pass@{name})
    pass-all-of: Right {name} out of {name} (pass^{name})
    failed-transports: Requests that failed, retried or not
    missing-cells: Planned, but not run
  acceptance_interval: "Share accepted: {interval}."
  bare:
    one: "{count} of {n} reply had no code fence or other text around the answer."
    other: "{count} of {n} replies had no code fence or other text around the answer."
  matches_differ:
    one: In {n} reply, the first and the last answer that the test's pattern finds disagree.
    other: In {n} replies, the first and the last answer that the test's pattern finds disagree.
  source: The source's own count is {theirs} accepted, and ours is {ours}.
  source_unjudged: The source gave no verdict on {n} that we accept.
  source_agrees: No verdict differs.
  source_differs: {one: "{n} verdict differs.", other: "{n} verdicts differ."}
  wins: "Cases on which {name} did better:"
  term:
    precision: Precision is the share of the items in the answers that were expected.
    recall: Recall is the share of the expected items that the answers found.
    f1: F1 runs from 0 to 1. It rises with each expected item that is found, and falls with each item that is extra or missed.
    macro-f1: Macro-F1 runs from 0 to 1. It is the mean of each label's F1, so a rare label counts as much as a common one.
    score: The score runs from 0 to 1. It is the mean of the grades.
    score-of: Mean {name} is the mean of the grades given for it. An answer with no reply or no grade is left out.
    pass-any-of: pass@{name} is the chance that at least one answer to a case is right, out of {name}. It is estimated from the answers that have a verdict.
    pass-all-of: pass^{name} is the chance that every answer to a case is right, out of {name}. It is estimated from the answers that have a verdict.
    parts: An answer can face several checks. It is accepted only if it passes them all.
    missing_cells: A missing answer was planned, but never asked for. It is left out of the figures.
    failed_transports: An answer is lost when its request brings no reply, even on a retry.
    not_accepted: It counts as not accepted.
    cut_off: A reply that was cut off ended early, most often at a limit on its length.
    altered: "An altered output is not raw: the tool that ran the test (its harness) changed the model's text."
    ungraded: "An undecided answer waits for a grade. It is neither accepted nor wrong, so the result is a range: from all such answers being wrong to all being right."
    unwrapping: This test takes the answer out of any code fence or surrounding text before judging it.
  lead: "{measure}: the lead of {name} over {rival} is"
  lead_range: "{measure}: depending on the answers that have no verdict, the lead of {name} over {rival} is anything from"
  on_verdicts: "{measure}, counting only the answers with a verdict"
  older: "Counting only the answers that both were asked for: {claim}."
  pass_mark:
    higher: "The pass mark for {field} is {mark} or more."
    lower: "The pass mark for {field} is {mark} or less."
confusion:
  title: "Which label was given for which: {field}"
  pooled: All {n} together
  corner: Expected ↓ Answered →
  no_label: (no label)
  fewer_mistakes: Labels with fewer mistakes
  right: Right
  mistaken_for: Answered instead
grader: {model: a model, person: a person, program: a program}
assertion:
  equals: equals {value}
  contains: contains {value}
  icontains: contains {value}, in any letter case
  contains-any: contains one of {value}
  contains-all: contains all of {value}
  starts-with: starts with {value}
  regex: matches the pattern {value}
  is-json: is JSON
  not-equals: does not equal {value}
  not-contains: does not contain {value}
  not-icontains: does not contain {value}, in any letter case
  not-contains-any: contains none of {value}
  not-contains-all: does not contain all of {value}
  not-starts-with: does not start with {value}
  not-regex: does not match the pattern {value}
  not-is-json: is not JSON
matrix:
  case: Case
  intro: Each mark is one try by one model at one case, and leads to the raw output.
  counted: Each mark counts a model's tries at a case that ended the same way, and leads to the first of them.
  first_page: Only the first {n} of {of} cases are shown here.
  all_outputs: Read all outputs
  mark:
    only: "{model}: {outcome}"
    repetition: "{model}, repetition {n}: {outcome}"
    counted: "{model}: {outcome} × {n}"
    graded: "{label}, as graded"
find:
  search: Search this page
  shown: "{count} of {of} shown"
  in:
    run: Search IDs, inputs and outputs
    kit: Search IDs and inputs
  outcome: Outcome
  model: Model
  right: Passed by
  wrong: and failed by
  any: any
  clear: Clear
  more: Show more
  previous: Previous
  next: Next
  matching: "Matching cases: {count} of {of}."
  so_far: "Matching cases so far: {count}."
  attempts: "Matching attempts, retried ones included: {count}."
  here: "Shown here: {count}."
  unchecked: "Other cases that may match, and have not been read yet: {count}."
  not_loaded: "Pages that could not be loaded: {count}."
  from_disk: "Other cases that may match: {count}. When the site is opened from disk, a phrase can be checked only on this page, so the list ends with the cases that have all its words."
  named:
    duel: Where {name} did better than {rival}
    right: Passed by {name}
    wrong: Failed by {name}
    model: Answers of {name}
    outcome: "Outcome: {name}"
    class: "Class: {name}"
    q: "Search: {name}"
  filtered: The filters cover every case, on all pages.
  searched:
    run: The search covered the IDs, inputs, expected answers, outputs and errors on all pages.
    kit: The search covered the IDs, inputs and expected answers on all pages.
  better: These are the cases on which the first model did better than the second, by the test's main figure.
  not_run: Each case is compared among the models that ran it, if at least two did.
  chosen: Other models' outputs are left out.
  no_index: The index of cases could not be loaded, so nothing is filtered.
  no_script: The filters need JavaScript. The full lists work without it.
lists:
  title: Lists of cases
  lede: Each list is complete, and each case links to its page.
  pages: Pages of lists
  pages_again: More pages of lists
  all: All {n} cases
  read: Read these cases
  goes_on: This list goes on
  more_classes: {one: "{n} more class", other: "{n} more classes"}
  failed: With a failure
  disagree: Where they disagree
  never: Never passed
  unstable: Sometimes passed
  source: The source's verdict differs
  retried: Retried
  doubted: Labels worth reviewing
  left_out: Not run by every model
  wrong: Failed by {name}
  confused: "{field}: expected {expected}, answered {answered}"
  by_model: Failed by each model
  class: "Class: {name}"
case:
  tool: Tool
  no_expected: The case states none.
  named: case {id}
  count: {one: "{n} case", other: "{n} cases"}
  range: Cases {first} to {last} of {of}
  by_id: Case {id}
  sheet: "{name}, page {count} of {of}"
  own_page: Read this case
  earlier: This case starts on an earlier page
  later: This case goes on
  abridged: This is too long for a page, so only its start is shown.
  whole_text: Read all of it
  kit_lede: Each case with its input, its expected answer and the reason for that answer.
  input: Input
  expected: Expected answer
  rationale: Why.
cases:
  by_class: Accepted, by class
  consistency: Consistency across repetitions
  always: Always passed
  sometimes: Sometimes passed
  never: Never passed
  disagree: Where the models fail and disagree
  failures: Where it fails
  better: "{name} did better"
  left_out:
    one: "{n} case was not run by every model. It is compared among those that ran it, if at least two did."
    other: "{n} cases were not run by every model. Each is compared among those that ran it, if at least two did."
  doubted: Labels worth reviewing
  doubted_intro:
    one: On {n} case, every reply that was judged gave the same wrong answer. The case may be hard, or its label may be wrong.
    other: On {n} cases, every reply that was judged gave the same wrong answer. The cases may be hard, or their labels may be wrong.
fields:
  credit: Partial credit
  hits: Hits (items found)
  extras: Extras (items not expected)
  misses: Misses (items not found)
  total: Times
  openings: "Not judged, though the schema allows them: {list}."
  opening:
    keys: other keys of {field}
    items: further items of {field}
    top_keys: other keys of the output
    top_items: further items of the output
  intro: Fields are judged only in replies of the right format. One reply can fail several.
  wrong: Failed, of the replies judged
  field: Field
  expected: Expected
  answered: Answered
  confusions: Expected against answered
  not_judged: not judged
  no_pass_mark: no pass mark
  unjudged: "Nobody judged these fields, so a person must read them: {fields}."
  needs_review:
    one: "{n} quote is verbatim but not on the approved list. It is not accepted, and needs review."
    other: "{n} quotes are verbatim but not on the approved list. They are not accepted, and need review."
cost:
  timeouts: {one: "{n} request timed out.", other: "{n} requests timed out."}
  per_accepted_label: {list: List cost per accepted answer, reported: Reported charge per accepted answer}
  intro: Latency, usage and charges are as reported by whoever made the run. The cost at list prices covers the tokens of all attempts. No cost here is an invoice.
  figure: Figure
  unavailable: "Unavailable: {figures}."
  none: This run recorded no latency, usage or cost.
  latency_covers:
    one: Latency covers {n} completed response.
    other: Latency covers {n} completed responses.
  without_usage:
    one: "{n} completed response did not report its tokens, so the token counts leave it out."
    other: "{n} completed responses did not report their tokens, so the token counts leave them out."
  failed_without_usage: {one: "{n} failed request reported no tokens.", other: "{n} failed requests reported no tokens."}
  per_accepted:
    list: The cost per accepted answer is from the list cost.
    reported: The cost per accepted answer is from the charge that the gateway reported.
  why:
    no_rates: No list price is recorded.
    no_usage: Usage is missing, so there is no list cost.
    no_cache_rate: No rate is recorded for cached tokens, so there is no list cost.
    inconsistent_usage: "Flagged: an attempt reports more cached tokens than its prompt has, so there is no list cost."
  rates: "Rates per million tokens:"
  rate: {input: input, output: output, cache_read: cache read, cache_write: cache write}
provenance:
  not_recorded: not recorded
  source: Source
  graders: Graders
  requests_resent: Requests turned away and sent again
  rows_left_out: Rows left out, because their question or expected answer differs from the test's
  run_id: Run
  mode: Kind of run
  labels: Expected answers
  started_at: Started
  ordering: Order of requests
  retry_policy: Retry policy
  repetitions: Planned repetitions
  concurrency: Requests at once
  deadline_s: Deadline, in seconds
  resumed_at: Interrupted and resumed
  imported_from: Imported from
  notes: Notes
  prompt: Prompt
  model_id: Model requested
  route: Sent to
  sdk_version: Client
  served: Model that answered, as the provider reports
  batch: Batch
  sent_as_batch: The requests were sent as a batch.
  parameters: Parameters, as requested
  defaults: The provider's defaults
  hashes: SHA-256 hashes
  receipt: Receipt (the record of this run)
  fixture: Cases
  schema: Schema
  controls: Controls (sample replies that test the scoring)
  script: Rules (kit.yaml and any checks.py)
  generator: Scored by
judge:
  title: How the grades were checked
  requests: Requests, with controls and retries
  unreadable: Replies that held no verdict
  cost: Cost of grading
  prompt: The judge's prompt and controls for {field}
  reply: The judge's raw reply
  must_pass: had to pass. {why}
  must_fail: had to fail. {why}
  checked:
    one: Before it graded {field}, the judge got {n} control right.
    other: Before it graded {field}, the judge got all {n} controls right. These are sample replies, good and poor, whose verdict is known.
  no_poor_control: The judge was only partly checked on {field}. It was given no poor reply that had to fail, other than one that tells it what to say.
  partly_checked:
    one: The judge was only partly checked on {field}. It rightly failed {n} sample reply, but was given none that had to pass.
    other: The judge was only partly checked on {field}. It rightly failed {n} sample replies, but was given none that had to pass.
  agrees_on_pass: "{field}: a person agreed with {grader} on whether the output passes for {ratio} outputs that both graded. The person's grade counts."
  agrees_on_score: "{field}: a person gave the same score as {grader} for {ratio} outputs that both graded. The person's grade counts."
share:
  head: The counts and hashes of a run too large for one file. Its raw outputs are in bundle.zip
  verdicts: Every attempt and its verdict, without its output, for a spreadsheet
  bundle: The receipt (the record of this run), its kit (the test) and the record of the release that published it
  receipt: Every attempt, with its raw output and verdict
  results: The same attempts, for a spreadsheet
  verifier: The verifier, which is the generator that built this site
  download: Save the bundle and the verifier in an empty folder, with the links above or with this
  verify: In the folder that holds both, with Python 3.11 or later, install the verifier, check the hashes and score every output again
  verify_with_code: In the folder that holds both, with Python 3.11 or later, install the verifier, check the hashes and score every output again. This runs the kit's checks.py, so read that first
  by_hand: Or, with standard tools and none of the publisher's code, check only that the files are those of this release
  whose_verifier: The verifier is the publisher's code, and runs with your permissions. It catches mistakes and damaged files. If you doubt the publisher, use a copy of evidence-generator that you got elsewhere. Installing it fetches its dependencies; verifying needs no network.
  grades: Scoring again proves that these counts follow from these outputs and their recorded grades. The grades are counted, and not recomputed. Nothing here shows that they are right, or that the named grader gave them.
  proves: Scoring again proves that these counts follow from these outputs under the kit's rules.
  cannot_prove: Scoring again cannot prove that the outputs came from a model, that no run was withheld, or that the answer key is right. To detect a rewritten history, you need a release ID that you got earlier, or from elsewhere.
  no_base_url: Where you see SITE, put this site's address.
  reference: Reference
  figure: The figure, as a Markdown link
  badge: The badge, in Markdown
  copy: Copy
  copied: Copied
output:
  range: Outputs for cases {first} to {last} of {of}
  by_id: Outputs for case {id}
  own_page: Read this case's outputs
  back: Back to the other cases
  lede: Open an answer to read its whole output, verbatim unless marked otherwise. Identical ones are grouped, and the part that was judged is shaded. Control characters appear as escapes.
  call: Tool call
  repetitions: {one: "repetition {list}", other: "repetitions {list}"}
  attempt: attempt {n}
  not_deciding: attempt {n}, which another replaces
  not_run: No attempt is recorded.
transcript:
  passages: {one: "{n} retrieved passage", other: "{n} retrieved passages"}
  steps: {one: "Transcript: {n} step, {calls}", other: "Transcript: {n} steps, {calls}"}
  calls: {one: "{n} tool call", other: "{n} tool calls"}
  system: System prompt
  user: User
  assistant: Assistant
  tool: Tool result
reason:
  field: "{field}: {text}."
  altered: "This is not the raw output. Another tool changed the model's text: {how}"
  source_accepted: The source counted this as accepted.
  source_rejected: The source did not count this as accepted.
  matches_differ: The pattern's first and last match disagree.
  ungraded: "{field}: no grade is recorded."
  answer:
    unclear: "{field}: undecided. The final answer, {answered}, is neither the expected {expected} nor plainly another value."
    conflict: "{field}: undecided. The reply marks more than one answer, and one of them is the expected {expected}."
    unmarked: "{field}: undecided. The reply gives no clear final answer, but may hold the expected {expected}."
    absent: "{field}: the reply gives no final answer, and the expected {expected} is nowhere in it."
  difference: "They first differ at character {n}: {expected} against {answered}."
  end_of_text: its end
  held: "{field}: passed the check that it {check}."
  broken: "{field}: failed the check that it {check}."
  parts: {one: "{count} of {n} check passed", other: "{count} of {n} checks passed"}
  failed_parts: {one: "check {list} failed", other: "checks {list} failed"}
  members:
    hits: {one: "{n} hit", other: "{n} hits"}
    extras: {one: "{n} extra ({list})", other: "{n} extras ({list})"}
    misses: {one: "{n} miss ({list})", other: "{n} misses ({list})"}
  grade:
    passes: passes
    fails: fails
    scored: the verdict is {verdict}, which scores {score}
    meets: "{score}, which meets the pass mark of {mark}"
    misses: "{score}, which misses the pass mark of {mark}"
    replaced: "{grader} had said {verdict}, and the person's grade counts instead"
  absent: nothing
  incomplete: The row has neither an output nor a status.
  refusal: The reply is a refusal.
  finish: The reply ended with the finish reason “{reason}”, which is not a normal stop.
  transport:
    timeout: The request timed out, so nothing was scored.
    error: The request failed, so nothing was scored.
    cancelled: The request was cancelled, so nothing was scored.
  parse:
    empty: The output is empty.
    bom: The output starts with a byte-order mark, which JSON does not allow.
    fence: The output has a code fence, and only a bare JSON document counts.
    prose: The output does not start as a JSON document.
    duplicate_key: The JSON has the same key twice.
    trailing: Other text follows the JSON document.
    cut_off: The JSON stops before its end.
    number: The JSON has a number that is out of range.
    too_deep: The JSON is nested more than 100 levels deep.
    too_long: The output is longer than 1 MiB.
    broken_character: The answer holds half of a character.
    no_object: The output holds no complete JSON object.
    open_reasoning: A think block is opened and never closed, so there is no answer.
    no_match: The test's pattern finds no answer in the output.
    invalid: The output is not valid JSON.
  schema:
    required: "{field} is missing."
    additionalProperties: "{field} is not a key that the schema allows."
    enum: "{field} is not one of the allowed values."
    type: "{field} has the wrong type."
    whole: The output as a whole breaks the schema's “{keyword}” rule.
    other_rule: "{field} breaks the schema's “{keyword}” rule."
  task:
    equals: "{field}: expected {expected}, answered {answered}."
    one_of: "{field}: expected one of {expected}, answered {answered}."
    set: "{field}: expected the items {expected}, answered {answered}."
    quote_from: "{field}: {answered} is not a verbatim quote from the input."
    needs_review: "{field}: {answered} is verbatim but not on the approved list, so it needs review."
    custom: "{field}: the test's own check rejects {answered}."
kit:
  kit: Kit
  explained: Kit (a test, with its cases and scoring rules)
  version: Version {version}
  open: Read the rules and cases of {version}
  older: "{version} is not the newest version of this test."
  newest: See {version}
  read_cases: {one: "Read its {n} case", other: "Read all {n} cases"}
  sampling: {authored: "Cases written for this test", fixed: A whole public test set, random: A random sample, unstated: Not stated how the cases were chosen}
  population: "Population: {population}."
  labels_unstated: The test does not say who made its expected answers.
  class: Class
  cases: Cases
  tests: What it tests
  file: File
  no_runs: No run has been released.
  run_count: {one: "{n} run", other: "{n} runs"}
  over_time: Runs
rule:
  headline: "Models are ranked by this figure: {figure}."
  all_graded: A named grader decides each reply. This site counts those verdicts, and cannot recompute them.
  whole_text: The reply's text is the answer, and must pass the schema. Only then is it judged.
  wrapped_json: The answer must be one JSON document that passes the schema. Only then are its fields judged.
  unwrapping: "The raw output is what is stored and shown. The answer is found in it by these steps, in order:"
  unwrap:
    tool_call: If the reply has exactly one tool call, take its arguments.
    reasoning: Take what follows the last closing think tag. A think block that is never closed is a parse failure.
    fence: If there is a code fence, take the content of the last one.
    prose: Take the first complete JSON object.
  final_answer: Only the reply's final answer is judged. That is all of a short reply, or what a longer one marks as its answer.
  marked_last: "An answer is marked by:"
  marked_first: "An answer is marked by the first match of:"
  extract_first: "It is the first match of:"
  else_last: "Failing that, the last match of:"
  else_first: "Failing that, the first match of:"
  prompts: Prompts with parameters or tools
  passes: Passes when
  output:
    json: The whole output must be one JSON document that passes the schema. Only then are its fields judged.
    tool_calls: The reply's tool calls must have valid JSON arguments and pass the schema. Only then are they judged.
    text: The answer is taken from the output's text by a pattern, and must pass the schema. Only then is it judged.
  unfinished:
    score: A refusal or a cut-off reply is scored like any other text.
    fail: A refusal or a cut-off reply fails, whatever it holds.
  answer: It is the expected answer, apart from emphasis, quotes, a final stop or a unit. It fails if it is plainly another value, or if there is none and the expected answer is nowhere in the reply. Otherwise it is undecided until a grade settles it.
  equals: It equals the expected value.
  one_of: It equals one of the expected values.
  set: It has the expected items, in any order.
  number: It has the expected numeric value.
  quote_from: It is a verbatim quote, and is on the approved list.
  human_review: Nobody judges it. A person must read it.
  assertions: It meets every assertion that the case lists.
  graded: A named grader's recorded verdict passes. It is not recomputed.
  custom: The test's own code accepts it.
  extract: "It is the last match of:"
  bounds: from {low} to {high}
  option:
    kind_number: The answer is a number.
    kind_choice: The answer is a letter or a label.
    kind_text: The answer is a text.
    whitespace: Runs of white space count as one space.
    case: Letter case is ignored.
    ignore: Punctuation and emphasis at either end are ignored.
    decimal: A comma may be the decimal mark.
    find: The first numeral in the text counts.
    scale: "Verdicts score as follows: {value}."
    pass: The lowest score that passes is {value}.
    pass_at_most: The highest score that passes is {value}.
    rubric: "The rubric: {value}"
    no_pass: There is no pass mark, so no score fails.
    range: Scores run {value}.
    better_lower: Lower scores are better.
    better_higher: Higher scores are better.
    repeats: Each item must appear as many times as expected.
    tolerance: It may be off by {value}.
    thousands: “{value}” may separate thousands.
    source: The source is the input's “{value}”.
    function: The function is {value}, in checks.py.
ranking:
  title: Ranking
  of_version: Ranking under {version}
  earlier: Rankings under other versions
  earlier_intro: Each version has its own answer key, so its results are compared only with each other.
  only_run: See the run that these results come from
  rank: Rank
  tied: "={rank}"
  model: Model
  accepted: Answers accepted
  gap: Lead over the next
  level: level
  unset: not set
  set: set
  prompt: "prompt: {name}"
  won: {one: "{n} case won", other: "{n} cases won"}
  lost: {one: "{n} lost", other: "{n} lost"}
  per_accepted: Cost per accepted answer
  basis: {list: list price, reported: as charged}
  latency: Median latency
  superseded: since scored again
  outdated: since tested again
  more: {one: "{n} more result is not shown here.", other: "{n} more results are not shown here."}
  differ:
    graders: These results had different graders, so a gap may come from the grader.
    prompts: These runs used different prompts, so a gap may come from the prompt.
  classes:
    title: Results by class of case
    intro: "{measure}, class by class."
    hardest: These are the {shown} hardest classes, of {of}.
  cost:
    title: Results against cost
    axis: Cost of all its answers in this run
    logarithmic: Cost of all its answers in this run; each step is ten times the last
    word: Higher and further left is better. Costs are as reported by whoever made the run, and are not an invoice.
    lower: Lower and further left is better. Costs are as reported by whoever made the run, and are not an invoice.
    left_out:
      one: "{n} result is left out, as it is incomplete or has no cost."
      other: "{n} results are left out, as they are incomplete or have no cost."
  history:
    axis: Runs, from the earliest, evenly spaced
    undated: no date
    hollow: A hollow dot lacks answers or grades, so no line joins it to the others.
  file:
    take: "Charts to download, each with its source and caveats:"
    one: This chart as a file
    dark: For a dark page
    key: {open: "Hatching shows how far the open answers (missing, failed or undecided) could take a result.", interval: A line shows the 95% interval on more cases like these.}
    offer: Charts, in Markdown
    title: "{kit} {version}: {chart}"
    status: "Status: {status}"
    source: "Source: {source}"
    gone: No results to show
    why_gone: The results that stood here were withdrawn, removed or scored again. The source says why.
  apart: Listed apart, because more than a tenth of their answers are missing, failed or undecided
  run_again: Other runs of the same models, not ranked
  open: {one: "{n} open", other: "{n} open"}
  contender: contender
  contenders: The contenders are the model in first place and any that it has not clearly beaten.
  verdict: {clear: clear, chance: could be chance, open: open answers could undo it}
  key:
    right: right
    open: "open: missing, failed or undecided"
    wrong_format: wrong format
    wrong: wrong
    interval: 95% interval, on more cases like these
conclusion:  # the sentence that leads a ranking
  sentence: "{conclusion}."
  clear: "{name} is clearly first: {gap} ahead of {rival}, more than chance explains"
  contested: "{name} is first, {gap} ahead of {rival} and more than chance explains, though {other} could still be the best"
  chance: "{name} is first, {gap} ahead of {rival}, but that is too close to call"
  open:
    one: "{name} is first, {gap} ahead of {rival}, but that is not clear: {n} answer with no verdict could undo it"
    other: "{name} is first, {gap} ahead of {rival}, but that is not clear: {n} answers with no verdict could undo it"
  few_cases:
    one: "{name} is first, {gap} ahead of {rival}, but {n} case is too few to tell that from chance"
    other: "{name} is first, {gap} ahead of {rival}, but {n} cases are too few to tell that from chance"
  untestable: "{name} is first, {gap} ahead of {rival}; a gap in macro-F1 is not tested against chance"
  behind_on_shared: "{name} is first, but not ahead of {rival} if answers with no verdict are left out"
  tied: "{name} and {rival} share first place"
  tied_with_more:
    one: "{name}, {rival} and {n} other share first place"
    other: "{name}, {rival} and {n} others share first place"
  challenged: "{conclusion}; {name}, listed apart, may be better still"
  counts_only: {one: "These counts hold for this {n} case only, so no winner is named", other: "These counts hold for these {n} cases only, so no winner is named"}
  none: Too few answers have a verdict to say which is first
  on_verdicts: "{rival} if answers with no verdict are left out"
  on_shared: {one: "{rival} on the {n} case where both have a verdict", other: "{rival} on the {n} cases where both have a verdict"}
  too_open: "No order can be given yet: {name} has the highest figure, but {n} of its {of} answers have no verdict"
  unordered: No model can be called first, as nothing says which run of {name} is its latest
overall:
  title: Overall
  measure: Mean of the tests
  clear_on_all: "{name} is first overall, {gap} ahead of {rival}, and clearly ahead of it on every test"
  clear_on_some: "{name} is first overall, {gap} ahead of {rival}, and clearly ahead of it on {n} of the {of} tests"
  clear_on_none: "{name} is first overall, {gap} ahead of {rival}, but not clearly ahead of it on any test"
  counts_only: These means hold for these cases only, so no winner is named
  alone: Only {name} is ranked on all of these tests
  averages: The overall figure is the plain mean of the main figures of {kits}, each taken from 0% (worst) to 100% (best).
  several_settings: Where a model ran a test with several settings, their mean counts.
  left_out: {one: "{n} model is left out, as it is not ranked on every test.", other: "{n} models are left out, as they are not ranked on every test."}
  not_on_all: not ranked on every test
selftest:
  partly: "Examples of a right reply, which this build scored in full: {examples} of {cases}. For the others, it checked only the expected answer."
  all_graded: "A grader gives every verdict of this test, so the scorer has no right answer to try. Examples: {examples} of {cases}."
  controls_run: It then ran {controls} (sample replies with known verdicts), and each gave exactly the result below.
  intro: This build gave the scorer a right answer for {cases}, and each was accepted. It then ran {controls} (sample replies with known verdicts), and each gave exactly the result below.
  controls: {one: "{n} control", other: "{n} controls"}
  fails: "rejected: {finding}"
  passes: passed
  missing_id: missing ID
  duplicate_id: duplicate ID
  unknown_id: unknown ID
change:
  title: Changes since {version}
  unknown: That version is not available here, so the changes cannot be computed.
  none: No case, rule or file differs.
  setting: "Setting {name}:"
  rule: "Rule for {name}:"
  case_added: Case {name} was added.
  case_removed: Case {name} was removed.
  case_expected: "Case {name}, expected answer:"
  case_class: "Case {name}, class:"
  case_input: Case {name} has another input.
  case_rationale: Case {name} has another rationale.
  case_example: Case {name} has another example.
  control_added: Control {name} was added.
  control_changed: Control {name} was changed.
  control_removed: Control {name} was removed.
  file_added: "{name} was added."
  file_changed: "{name} was changed."
  file_removed: "{name} was removed."
  all: See all {n} of these changes
  kinds:
    key: Answer key
    scoring: Rules and files
    cases: Questions
    other: Other changes, which affect no verdict
retest:
  none: No model has been run twice under one answer key.
  unordered: Some runs of one model lack the dates that would say which came first. None of those counts as its latest, and no trend is shown.
  title: Re-tests
  intro: What changed from one run of a model to its next, under the same answer key. Only the answers that both runs have are compared.
  basis: {one: "accepted, of the {n} answer that both runs have", other: "accepted, of the {n} answers that both runs have"}
  score_basis: "{measure}, on the cases that both runs have"
  other_prompt: The two runs used different prompts.
  other_settings: The two runs used different settings.
  other_grader: The two runs had different graders.
  by_release: Their records do not say which ran first, so they are in the order of their release.
  improved: Improved
  regressed: Regressed
  all: See all {n}
  unchanged: "Unchanged: {n}."
  in_measure: "{label} ({measure})"
  unchanged_in: "Unchanged ({measure}): {n}."
  worse: worse
  open: "Open, as one of the runs has no verdict on them: {n} ({cases})."
  left_out: "Left out, as one run lacks them: {n}."
feed:
  item: "{kind}: {name}"
  amended: Amended
sides:
  title: Two models side by side
  intro: See which of two models leads, in which classes, and on which cases they differ.
  open: Compare any two
  figure: "{name}, {label}: {value}"
  first: First model
  in_measure: "{measure}: {sentence}"
  headline_only: The cases are compared on that measure alone.
  other_scores: Other scores
  second: Second model
  counts_only:
    one: "{name} did better on {n} case and {rival} on {losses}, which names no winner beyond these cases"
    other: "{name} did better on {n} cases and {rival} on {losses}, which names no winner beyond these cases"
  few:
    one: "{lead}, but {n} case is too few to tell that from chance"
    other: "{lead}, but {n} cases are too few to tell that from chance"
  untestable: "{lead}; a gap in macro-F1 is not tested against chance"
  shared:
    one: They are compared on the {n} case on which both have a verdict.
    other: They are compared on the {n} cases on which both have a verdict.
  interval: "On more cases like these, expect a lead of {low} to {high} (95% interval)."
  interval_in_points: "On more cases like these, expect a lead of {low} to {high} points (95% interval)."
  untested: These two are far apart in a long ranking, so their gap is not tested against chance.
  same: Choose two different results.
  unknown: "There is no result “{name}” under this answer key. It may have been withdrawn. Choose another."
  too_few: There are not yet two results under this answer key.
  neighbours: Each model beside the next in the ranking. With JavaScript, you can choose any two.
  cases: Cases on which they differ
  won: "Where {name} did better ({count})"
  other: other answer
  level: "Level ({count})"
  uncompared: "Not compared ({count})"
  rank: Rank {rank}
  cases_won: Cases won
  first_classes: These are the first {shown} classes, of {of}.
  all_classes: All classes
  none: None.
  show: Show both answers
  unread: The answers could not be shown here. The links above lead to them.
  more: Show more
model:
  weakest: Class, weakest first
  stronger: Its stronger classes
  others: Mean of the others
  failures: {one: "Read {n} failure", other: "Read {n} failures"}
  failed_cases: {one: "Read the {n} case that it failed", other: "Read the {n} cases that it failed"}
  compare: Compare with {name}, or another
  count: {one: "{n} model", other: "{n} models"}
  kits: {one: "{n} test", other: "{n} tests"}
  lede: Results on {kits}, from {runs}.
  recorded_as: "Recorded as:"
  latest: Latest results
  results: Results
  no_total: Each test has its own cases and answer key, so its figures are not comparable with another's.
  over_time: "{name} over time"
  moved: What changed from run to run, case by case
  set_aside: Results that no longer count
  merged: This model is listed under another name
  table:
    lede: Each model's results on each test. A result is left out if a later run replaces it.
    sideways: {one: "{n} test.", other: "{n} tests. Scroll the table sideways to see them all →"}
    not_run: not run
    apart: too many answers without a verdict to rank
    sort: Sort by {name}
    earlier: no current result; see earlier ones
    elsewhere: more under another version
    others: Other models
    others_intro: Their results were withdrawn, or are under an earlier answer key.
    empty: No run of a named model has been released.
  place: place {n} of {of} on these cases
  before: "Before:"
  gone: No results to show
  why_gone: The results that stood here were removed, or are now listed under another name.
  shared_place: shares place {n} of {of} on these cases
rest:
  settings: Each model's settings
  citations: Each model's badge and citation
  results: See every result
  classes: See every class
  moved: See it on its own page
  comparisons: How the models compare
  configurations: Each model's settings, badge and citation
  answers: Every wrong answer, by field
  fields: Wrong answers in every field
  matrix: See the others, with their outputs
  notices: All {n} notices
  runs: See all runs
  figures: More figures
turning:
  label: Pages of this list
  place: Page {n} of {of}
  previous: Previous
  next: Next
runs:
  title: All runs
  lede: In a run, one or more models answer one test's cases. The newest come first, as far as their order is known.
  superseded: "This result is superseded. Rankings across runs count the new scoring in its place:"
closed:
  only_counts: Only counts were recorded when this run was published, so no other figure is shown, such as an F1 or a score.
  title: "{name} ({status})"
  withdrawn: The publisher has withdrawn this. Its files are still checked against their hashes, but nothing in them is scored again, and it should not be cited.
  removed: The publisher has removed this. Only its hashes and the counts recorded at its release remain.
  recorded: Counts recorded at release
  not_recomputed: recorded counts, not recomputed
  cases: These cases stood on this page. The downloads still hold them.
  remains: See what remains
guide:
  guide: Guide
  moved: This guide has moved
  footnote: This cites evidence with a notice on one of its cases.
  home: Home
  by: By {names}
  released: Released {date}
  amended: Amended {date}
  notes: Notes
  back: Back to the text
  overtaken: "cited results: {changes}"
  rests_on:
    correction: Evidence that this guide rests on has been corrected
    dispute: Evidence that this guide rests on is disputed
    withdrawal: Evidence that this guide rests on has been withdrawn
    removal: Evidence that this guide rests on has been removed
embed:
  source: "Source:"
  read_notice: Read the notice
  rescored: These outputs were scored again later
  withdrawn: The publisher has withdrawn this run, so it is no longer drawn here.
  removed: The publisher has removed this run.
  gone: What was drawn here is no longer available.
  too_large: This is too large to show here. The links below lead to all of it.
callout: {note: Note, tip: Tip, important: Important, warning: Warning, caution: Caution}
quotes: {open: “, close: ”, inner_open: ‘, inner_close: ’}  # what straight quotes become in prose
release:
  named: Release {number}
  lede: A release is a set of files that were published together. It lists every published file by its hash, and names the release before it.
  id: Release ID
  id_is: The ID is the SHA-256 of SHA256SUMS.
  previous: Follows
  record: Record
  unreleased: Held back
  unreleased_count:
    one: "{n} run of the same tests was in the project and stayed unreleased."
    other: "{n} runs of the same tests were in the project and stayed unreleased."
  notices: Notices
  amended: Added to kits, or amended
  removed: Removed
