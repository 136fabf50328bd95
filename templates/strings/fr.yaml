# L’interface en français.
language:
  name: Français
  percent: "{n}\u202f%"
  usd: "{n}\u00a0$\u00a0US"
  first_day: 1er
list_separator: " ; "
more: et {n} de plus
nav:
  skip: Aller au contenu
  preview: Aperçu avec brouillons. Ce contenu n’est pas publié et ne doit pas être cité.
  site: Site
  crumbs: Fil d’Ariane
  contents: Sur cette page
  pages: Pages de cas
  pages_again: Autres pages de cas
  kits: Kits
  guides: Guides
  releases: Publications
  feed: Flux
  colophon: Sauf mention contraire, chaque décompte a été recalculé à partir des sorties brutes lors de la construction du site. Les verdicts d’un évaluateur sont comptés tels quels. Latence, consommation et frais sont déclarés par l’auteur de l’exécution.
  models: Modèles
  runs: Exécutions
  receipt_is: Un reçu est la trace d’une exécution, avec toutes ses réponses.
  release_is: Une publication est un ensemble de fichiers publiés en même temps, pour de bon.
home:
  lede: Des tests de modèles de langage, avec chaque sortie brute et de quoi vérifier soi-même chaque décompte.
  latest: Exécutions récentes
  empty: Rien n’a encore été publié.
  method: Jusqu’où s’y fier
  recomputed:
    title: Les décomptes sont recalculés
    text: Chaque construction du site note de nouveau toutes les sorties brutes d’après le corrigé du kit, et s’arrête si un seul verdict diffère. Quand un évaluateur a tranché, le chiffre le nomme.
  frozen:
    title: Rien ne change en silence
    text: Les résultats paraissent dans des publications, qui figent leurs fichiers par leurs empreintes. Une erreur donne lieu à un avis daté ou à une nouvelle version, et l’ancienne adresse reste valable.
  unproved:
    title: Tout ne peut pas être prouvé
    text: Aucune empreinte ne montre que les sorties viennent du modèle nommé, qu’aucune exécution n’a été écartée, ni que le corrigé est juste.
  results: Les résultats des modèles
  by_model: Comparer les modèles d’un test à l’autre.
  measure: {one: "{measure}, sur {n} cas", other: "{measure}, sur ces {n} cas"}
  shared: "Pour chaque résultat : {notes}"
  see_run: Voir les échecs, réponse par réponse
  see_ranking: Voir tous les résultats, et ce qui a changé
  all_runs: Voir les {n} exécutions
  kits_intro: "Un kit est un test : ses cas, leurs réponses attendues, et les règles de notation."
  by_kit: Test par test
  alone: Seul {name} a pour l’instant un résultat à ce test.
  alone_under: Seul {name} a un résultat à jour dans la version {version}.
  elsewhere: Ceci ne couvre que la version {version} du test. D’autres résultats sont en {others}.
  newer: Ceci ne couvre que la version {version} du test. Des résultats plus récents sont en {others}.
missing:
  title: Page introuvable
  text: Les pages publiées gardent leur adresse ; celle-ci est mal saisie ou n’a jamais été publiée.
broken:
  title: Le site ne peut pas être construit
  text: Cette page se recharge à chaque enregistrement.
section:
  results: Résultats
  matrix: Toutes les tentatives
  cases: Cas par cas
  fields: Champ par champ
  cost: Latence, consommation et coût
  limits: Limites
  provenance: Conditions de l’exécution
  check: Vérifier soi-même
  cite: Citer
  classes: Classes de cas
  rules: Règles
  self-test: Autotest
  receipts: Exécutions
  files: Fichiers et empreintes
  versions: Versions
mode:
  assertion_demo_verified:
    name: Démonstration
    caveat: Ces sorties ont été rédigées pour illustrer les vérifications. Aucun modèle n’a été exécuté, et rien ici n’en évalue un.
  paired_run_verified:
    name: Exécution appariée
    caveat: L’éditeur déclare avoir exécuté ces deux modèles. La notation est vérifiée ; l’origine des sorties ne peut pas l’être.
  recorded_run_verified:
    name: Exécution enregistrée
    caveat: L’éditeur déclare avoir enregistré ces sorties lors d’une exécution. La notation est vérifiée ; l’origine des sorties ne peut pas l’être.
outcome:
  accepted: réponse acceptée
  scored: notée
  ungraded: indécise
  task: réponse fausse
  below_pass: non réussie
  not_whole: pas entièrement juste
  schema: schéma non respecté
  parse: sortie illisible
  unfinished: refus ou troncature
  transport: requête en échec
  incomplete: ligne incomplète
  recorded: une marque ronde est le verdict d’un évaluateur
  missing: réponse manquante
status:
  draft: brouillon
  current: en vigueur
  corrected: corrigé
  disputed: contesté
  withdrawn: retiré
  removed: supprimé
  case_corrected: un cas est corrigé
  case_disputed: un cas est contesté
  edited: modification non publiée
notice:
  correction: Correction
  dispute: Contestation
  withdrawal: Retrait
  removal: Suppression
  resolution: Contestation close
  inherited: "Cet avis porte sur l’exécution dont les sorties sont notées de nouveau ici :"
  renamed: "Cet avis porte sur le guide sous son ancien nom :"
  about: "Cet avis porte sur :"
  kept_case: "Cet avis porte sur une version antérieure, où le cas et sa réponse attendue étaient les mêmes :"
  settled:
    dispute: Cette contestation est close.
    withdrawal: Cette notation remplace celle qui a été retirée.
figure:
  ratio: "{count} sur {of}"
  unavailable: indisponible
  ms: "{n}\u00a0ms"
  interval: intervalle à 95 % de {low} à {high}
  missing: {one: "{n} réponse manquante", other: "{n} réponses manquantes"}
  failed_transports: {one: "{n} réponse perdue sur une requête en échec", other: "{n} réponses perdues sur des requêtes en échec"}
  failed_attempts: {one: "{n} requête en échec, peut-être relancée", other: "{n} requêtes en échec, relancées ou non"}
  never_run: {one: "{n} réponse prévue, jamais demandée", other: "{n} réponses prévues, jamais demandées"}
  invalidated: {one: "{n} réponse écartée comme invalide", other: "{n} réponses écartées comme invalides"}
  cases_left_out: {one: "{n} cas écarté faute de verdicts", other: "{n} cas écartés faute de verdicts"}
  range: de {low} à {high}
  lower_is_better: plus bas est meilleur
  higher_is_better: plus haut est meilleur
  cut_off: {one: "{n} réponse tronquée", other: "{n} réponses tronquées"}
  altered: {one: "{n} sortie modifiée par son outil", other: "{n} sorties modifiées par leur outil"}
  awaits_grades: rien n’est encore noté
  ungraded: {one: "{n} réponse indécise", other: "{n} réponses indécises"}
  without_ungraded: {one: "sans {n} réponse indécise", other: "sans {n} réponses indécises"}
  settled_by_grade: {one: "{n} réponse tranchée par une note", other: "{n} réponses tranchées par une note"}
  from_to: "{low} à {high}"
  graded_by: selon la notation de {names}
  served_as: servi en fait par {names}
  authored: sorties rédigées
  points: "{n}\u00a0points"
  named: "{label} {value}"
claim:
  task-acceptance: "{model} a réussi {count} fois sur {of} ({percent})"
  first-attempt-acceptance: "{model} a réussi {count} fois sur {of} dès la première tentative ({percent})"
  schema-pass: "{model} a respecté le format demandé {count} fois sur {of} ({percent})"
  class: "{model} a réussi {count} fois sur {of} dans la classe «\u202f{subject}\u202f» ({percent})"
  wrong: "{model} s’est trompé sur «\u202f{subject}\u202f» {count} fois sur {of} ({percent})"
  wins-over: "{model} a fait mieux que {rival} dans {count} cas sur {of} ({percent})"
  leads: "{model} devance {rival} de {value}"
  trails: "{model} a {value} de retard sur {rival}"
  level: "{model} est à égalité avec {rival}"
  ratio: "{model} obtient {value} ({percent}) en {measure}"
  other: "{model} affiche {value} en {measure}"
  unshared: "{model} et {rival} n’ont aucun cas où tous deux ont un verdict"
  clear: "{lead}, plus que le hasard n’en explique"
  chance: "{lead}, ce que le hasard peut expliquer"
  open: "{lead}, ce que des réponses sans verdict pourraient annuler"
  overall: "{model} obtient {value} au général"
  mean_of: moyenne de {kits}
source:
  mark: Ce que mesure ce chiffre (note {mark})
  other_settings: avec d’autres réglages
  retested: "testé de nouveau depuis\u00a0: {result}"
  rescored: "désormais {result}"
  retested_briefly: testé de nouveau depuis
  model_retested: "{model} a été testé de nouveau depuis\u00a0: {result}"
claims:
  percent: pour cent, pourcent, pourcents
  points: point, points, point de pourcentage, points de pourcentage
  milliseconds: milliseconde, millisecondes
  seconds: seconde, secondes
  dollars: dollar, dollars
  cents: centime, centimes
  tokens: jeton, jetons
  thousand: mille
  million: million, millions
  other_units: heure, heures, jour, jours, milliard, milliards, pour mille
  of: sur, des
  articles: le, la, les
  above: plus de
  below: moins de
  at_least: au moins
  at_most: au plus
  about: environ
  labels: cas, exécution, publication, tableau, répétition, tentative
  interval: intervalle, intervalles, confiance, IC
figures:
  task-acceptance: Réponses acceptées
  first-attempt-acceptance: Acceptées à la première tentative
  schema-pass: Réponses au bon format
  precision: Précision
  recall: Rappel
  f1: F1
  f1-of: F1 ({field})
  macro-f1-of: Macro-F1 ({field})
  score: Note moyenne
  score-of: Moyenne de {name}
  pass-any-of: pass@{name}
  pass-all-of: pass^{name}
  class-of: Réponses acceptées dans la classe {name}
  wrong-of: Réponses en échec sur {name}
  lead-over-of: Avance sur {name}
  wins-over-of: Cas gagnés contre {name}
  parts: Contrôles réussis
  attempts: Tentatives
  failed-transports: Requêtes en échec, relancées ou non
  missing-cells: Réponses manquantes
  unfinished-replies: Refus et réponses tronquées
  latency-median: Latence médiane
  latency-p95: Latence au 95e centile
  latency-max: Latence maximale
  input-tokens: Jetons d’entrée, cache compris
  output-tokens: Jetons de sortie
  cache-read-tokens: Jetons lus en cache
  cache-write-tokens: Jetons déclarés écrits en cache
  list-cost: Coût au tarif public
  reported-cost: Frais déclarés par la passerelle
  cost-per-accepted: Coût par réponse acceptée
  right-labels-of: Étiquettes justes ({field})
run:
  named: exécution {run}
  title:
    kit: "{kit} :"
    demo: démonstration des vérifications
    pair: "{first} et {second}"
    many: "{n} modèles"
  grid:
    one: "{cases} × {repetitions} = {n} réponse demandée à chaque modèle."
    other: "{cases} × {repetitions} = {n} réponses demandées à chaque modèle."
  repetitions: {one: "{n} répétition", other: "{n} répétitions"}
  accepted: "acceptées : {ratio}"
  cells_accepted: acceptées
  attempts: {one: "{n} tentative :", other: "{n} tentatives :"}
  attempts_beside:
    one: "La barre montre l’issue de {n} tentative :"
    other: "La barre montre l’issue de {n} tentatives :"
  does_not_show: Ce que cela ne montre pas.
  all_limits: Toutes les limites
  sampled: "Les intervalles supposent que les cas ont été tirés au hasard dans cette population : {population}."
  withheld:
    not_random: Les chiffres décrivent ces cas dans cette exécution, n’étayent aucune conclusion statistique et ne désignent aucun gagnant.
    demo: Les sorties de démonstration n’ont pas d’intervalle.
    repeated_inputs: Beaucoup de cas ont la même entrée, donc aucun intervalle n’est donné.
  rescored_from: "Ces sorties ont d’abord été publiées avec un autre corrigé ou une autre notation, pour ce résultat :"
  rescored_as: "Les mêmes sorties ont ensuite été notées de nouveau, pour ce résultat :"
results:
  model: Modèle
  unnamed: "{n} systèmes"
  any_format: Réponses (ce test admet tout format)
  outcomes: Issue des tentatives
  uneven_grid: {one: "{cases}, et {n} réponse demandée à chaque modèle.", other: "{cases}, et {n} réponses demandées à chaque modèle."}
  origin:
    assertion_demo_verified: Ces sorties ont été rédigées pour illustrer les vérifications. Aucun modèle n’a été exécuté, et rien ici n’en évalue un.
    paired_run_verified: L’éditeur déclare avoir exécuté ces deux modèles. L’origine des sorties ne peut pas être vérifiée.
    recorded_run_verified: L’éditeur déclare avoir enregistré ces sorties lors d’une exécution. Leur origine ne peut pas être vérifiée.
  recorded: Les verdicts qui reposent sur une note sont donnés selon la notation de {names}. Ils sont comptés ici, et non recalculés.
  no_grades: Ce test demande des notes, et aucune n’est consignée.
  also_recomputed: Les autres règles du test sont appliquées de nouveau à chaque sortie.
  label:
    task-acceptance: Acceptées
    schema-pass: Réponses au bon format
    pass-any-of: Juste au moins une fois sur {name} (pass@{name})
    pass-all-of: Juste {name} fois sur {name} (pass^{name})
    failed-transports: Requêtes en échec, relancées ou non
    missing-cells: Prévues, mais non tentées
  acceptance_interval: "Part acceptée : {interval}."
  bare:
    one: "{count} sur {n} réponse n’est entourée d’aucun bloc de code ni d’aucun texte."
    other: "{count} sur {n} réponses ne sont entourées d’aucun bloc de code ni d’aucun texte."
  matches_differ:
    one: Dans {n} réponse, la première et la dernière occurrence du motif du test divergent.
    other: Dans {n} réponses, la première et la dernière occurrence du motif du test divergent.
  source: "Réponses acceptées : {theirs} selon la source, {ours} selon ce site."
  source_unjudged: La source n’a donné aucun verdict pour {n} de celles que nous acceptons.
  source_agrees: Aucun verdict ne diffère.
  source_differs: {one: "{n} verdict diffère.", other: "{n} verdicts diffèrent."}
  wins: "Cas où {name} a fait mieux :"
  term:
    precision: La précision est la part des éléments des réponses qui figurent aussi dans le corrigé.
    recall: Le rappel est la part des éléments du corrigé que les réponses ont trouvés.
    f1: Le F1 va de 0 à 1. Il monte avec chaque élément du corrigé trouvé, et baisse avec chaque élément en trop ou oublié.
    macro-f1: Le macro-F1 va de 0 à 1. C’est la moyenne du F1 de chaque étiquette, où une étiquette rare compte autant qu’une autre.
    score: La note va de 0 à 1. C’est la moyenne des évaluations.
    score-of: La moyenne de {name} porte sur les notes données. Une requête en échec ou une réponse sans note n’y entre pas.
    pass-any-of: pass@{name} est la probabilité qu’au moins une réponse sur {name} à un même cas soit juste. Elle est estimée sur les réponses qui ont un verdict.
    pass-all-of: pass^{name} est la probabilité que, sur {name}, toutes les réponses à un même cas soient justes. Elle est estimée sur les réponses qui ont un verdict.
    parts: Une réponse peut subir plusieurs contrôles. Elle n’est acceptée que si elle les réussit tous.
    missing_cells: Une réponse manquante était prévue, mais n’a jamais été demandée. Elle n’entre pas dans les chiffres.
    failed_transports: Une réponse est perdue quand sa requête n’aboutit pas, même relancée.
    not_accepted: Elle compte comme non acceptée.
    cut_off: Une réponse tronquée s’est arrêtée trop tôt, le plus souvent à une limite de longueur.
    altered: Une sortie modifiée n’est pas brute, car l’outil qui a mené le test a changé le texte du modèle.
    ungraded: Une réponse indécise attend une note. Elle n’est ni acceptée ni fausse, et le résultat est donc une fourchette, selon que ces réponses sont toutes fausses ou toutes justes.
    unwrapping: Ce test extrait la réponse d’un bloc de code ou d’un texte avant de la juger.
  lead: "{measure} : l’avance de {name} sur {rival} est de"
  lead_range: "{measure} : selon les réponses sans verdict, l’avance de {name} sur {rival} peut aller de"
  on_verdicts: "{measure}, en ne comptant que les réponses qui ont un verdict"
  older: "En ne comptant que les réponses demandées aux deux : {claim}."
  pass_mark:
    higher: "Pour {field}, il faut une note d’au moins {mark}."
    lower: "Pour {field}, il faut une note d’au plus {mark}."
confusion:
  title: "Quelle étiquette a été donnée pour laquelle : {field}"
  pooled: Les {n} ensemble
  corner: Attendu ↓ Répondu →
  no_label: (aucune étiquette)
  fewer_mistakes: Étiquettes moins souvent confondues
  right: Justes
  mistaken_for: Répondu à la place
grader: {model: un modèle, person: une personne, program: un programme}
assertion:
  equals: vaut {value}
  contains: contient {value}
  icontains: contient {value}, quelle que soit la casse
  contains-any: contient l’un de {value}
  contains-all: contient chacun de {value}
  starts-with: commence par {value}
  regex: correspond au motif {value}
  is-json: est du JSON
  not-equals: ne vaut pas {value}
  not-contains: ne contient pas {value}
  not-icontains: ne contient pas {value}, quelle que soit la casse
  not-contains-any: ne contient aucun de {value}
  not-contains-all: ne contient pas chacun de {value}
  not-starts-with: ne commence pas par {value}
  not-regex: ne correspond pas au motif {value}
  not-is-json: n’est pas du JSON
matrix:
  case: Cas
  intro: Chaque marque est un essai d’un modèle sur un cas, et mène à la sortie brute.
  counted: Chaque marque compte les essais d’un modèle sur un cas qui ont eu la même issue, et mène au premier.
  first_page: Seuls les {n} premiers cas sur {of} figurent ici.
  all_outputs: Lire toutes les sorties
  mark:
    only: "{model} : {outcome}"
    repetition: "{model}, répétition {n} : {outcome}"
    counted: "{model} : {outcome} × {n}"
    graded: "{label}, selon l’évaluateur"
find:
  search: Chercher dans la page
  shown: "Affichés : {count} sur {of}"
  in:
    run: Identifiant, entrée ou sortie
    kit: Identifiant ou entrée
  outcome: Issue
  model: Modèle
  right: Réussi par
  wrong: et manqué par
  any: indifférent
  clear: Effacer
  more: Afficher la suite
  previous: Précédente
  next: Suivante
  matching: "Cas trouvés : {count} sur {of}."
  so_far: "Cas trouvés jusqu’ici : {count}."
  attempts: "Tentatives trouvées, y compris celles qui ont été relancées : {count}."
  here: "Affichés ici : {count}."
  unchecked: "Autres cas possibles, pas encore lus : {count}."
  not_loaded: "Pages impossibles à charger : {count}."
  from_disk: "Autres cas possibles : {count}. Quand le site est ouvert depuis le disque, une expression ne peut être vérifiée que sur cette page ; la liste se termine donc par les cas qui en contiennent tous les mots."
  named:
    duel: Où {name} a fait mieux que {rival}
    right: Réussis par {name}
    wrong: Manqués par {name}
    model: Réponses de {name}
    outcome: "Issue : {name}"
    class: "Classe : {name}"
    q: "Recherche : {name}"
  filtered: Les filtres portent sur tous les cas, de toutes les pages.
  searched:
    run: La recherche a porté sur les identifiants, entrées, réponses attendues, sorties et erreurs de toutes les pages.
    kit: La recherche a porté sur les identifiants, entrées et réponses attendues de toutes les pages.
  better: Ce sont les cas où le premier modèle a fait mieux que le second, selon le chiffre principal du test.
  not_run: Chaque cas est comparé entre les modèles qui l’ont traité, s’ils sont au moins deux.
  chosen: Les sorties des autres modèles sont écartées.
  no_index: L’index des cas n’a pas pu être chargé ; rien n’est donc filtré.
  no_script: Les filtres demandent JavaScript. Les listes complètes s’en passent.
lists:
  title: Listes de cas
  lede: Chaque liste est complète, et chaque cas mène à sa page.
  pages: Pages de listes
  pages_again: Autres pages de listes
  all: Les {n} cas
  read: Lire ces cas
  goes_on: Suite de la liste
  more_classes: {one: "{n} autre classe", other: "{n} autres classes"}
  failed: Avec un échec
  disagree: En désaccord
  never: Jamais réussis
  unstable: Parfois réussis
  source: Verdict de la source différent
  retried: Relancés
  doubted: Étiquettes à revoir
  left_out: Non soumis à tous les modèles
  wrong: Manqués par {name}
  confused: "{field} : attendu {expected}, répondu {answered}"
  by_model: Manqués par chaque modèle
  class: "Classe : {name}"
case:
  tool: Outil
  no_expected: Le cas n’en indique aucune.
  named: cas {id}
  count: {one: "{n} cas", other: "{n} cas"}
  range: Cas {first} à {last} sur {of}
  by_id: Cas {id}
  sheet: "{name}, page {count} sur {of}"
  own_page: Lire ce cas
  earlier: Ce cas commence sur une page précédente
  later: Suite de ce cas
  abridged: Ce texte est trop long pour une page, et seul son début est affiché.
  whole_text: Lire le texte entier
  kit_lede: Chaque cas avec son entrée, sa réponse attendue et la raison de cette réponse.
  input: Entrée
  expected: Réponse attendue
  rationale: Pourquoi.
cases:
  by_class: Réponses acceptées, par classe
  consistency: Constance d’une répétition à l’autre
  always: Toujours réussis
  sometimes: Parfois réussis
  never: Jamais réussis
  disagree: Où les modèles échouent et divergent
  failures: Où il échoue
  better: "{name} a fait mieux"
  left_out:
    one: "{n} cas n’a pas été soumis à tous les modèles. Il est comparé entre ceux qui l’ont traité, s’ils sont au moins deux."
    other: "{n} cas n’ont pas été soumis à tous les modèles. Chacun est comparé entre ceux qui l’ont traité, s’ils sont au moins deux."
  doubted: Étiquettes à revoir
  doubted_intro:
    one: Pour {n} cas, toutes les réponses jugées font la même erreur. Le cas est peut-être difficile, ou son étiquette fausse.
    other: Pour {n} cas, toutes les réponses jugées font la même erreur. Ces cas sont peut-être difficiles, ou leurs étiquettes fausses.
fields:
  credit: Crédit partiel
  hits: Éléments trouvés
  extras: Éléments en trop
  misses: Éléments oubliés
  total: Fois
  openings: "Non jugés, bien que le schéma les admette : {list}."
  opening:
    keys: les autres clés de {field}
    items: les éléments suivants de {field}
    top_keys: les autres clés de la sortie
    top_items: les éléments suivants de la sortie
  intro: Les champs ne sont jugés que dans les réponses au bon format. Une réponse peut en manquer plusieurs.
  wrong: Échecs, sur les réponses jugées
  field: Champ
  expected: Attendu
  answered: Répondu
  confusions: Attendu et répondu
  not_judged: non jugé
  no_pass_mark: sans seuil de réussite
  unjudged: "Rien n’a jugé ces champs, qu’une personne doit donc relire : {fields}."
  needs_review:
    one: "{n} citation est exacte mais absente de la liste approuvée. Elle n’est pas acceptée et doit être relue."
    other: "{n} citations sont exactes mais absentes de la liste approuvée. Elles ne sont pas acceptées et doivent être relues."
cost:
  timeouts: {one: "{n} requête a dépassé son délai.", other: "{n} requêtes ont dépassé leur délai."}
  per_accepted_label: {list: Coût au tarif public par réponse acceptée, reported: Frais déclarés par réponse acceptée}
  intro: Latence, consommation et frais sont déclarés par l’auteur de l’exécution. Le coût au tarif public multiplie la consommation de toutes les tentatives par les tarifs. Ni ce coût ni les frais déclarés ne sont une facture.
  figure: Mesure
  unavailable: "Indisponibles : {figures}."
  none: Cette exécution n’a enregistré ni latence, ni consommation, ni coût.
  latency_covers:
    one: La latence porte sur {n} réponse reçue.
    other: La latence porte sur {n} réponses reçues.
  without_usage:
    one: "{n} réponse reçue n’indique pas sa consommation et manque donc aux totaux de jetons."
    other: "{n} réponses reçues n’indiquent pas leur consommation et manquent donc aux totaux de jetons."
  failed_without_usage:
    one: "{n} requête en échec n’indique aucune consommation."
    other: "{n} requêtes en échec n’indiquent aucune consommation."
  per_accepted:
    list: Le coût par réponse acceptée vient du coût au tarif public.
    reported: Le coût par réponse acceptée vient des frais déclarés par la passerelle.
  why:
    no_rates: Aucun tarif n’est enregistré.
    no_usage: La consommation manque, donc le coût est indisponible.
    no_cache_rate: Aucun tarif n’est enregistré pour le cache, donc le coût est indisponible.
    inconsistent_usage: "Anomalie : une tentative déclare plus de jetons en cache que son invite n’en compte, donc le coût est indisponible."
  rates: "Tarifs par million de jetons :"
  rate: {input: entrée, output: sortie, cache_read: lecture du cache, cache_write: écriture du cache}
provenance:
  not_recorded: non consigné
  source: Source
  graders: Évaluateurs
  requests_resent: Requêtes refusées puis renvoyées
  rows_left_out: Lignes écartées, car leur question ou leur réponse attendue diffère du test
  run_id: Exécution
  mode: Type d’exécution
  labels: Réponses attendues
  started_at: Début
  ordering: Ordre des requêtes
  retry_policy: Nouvelles tentatives
  repetitions: Répétitions prévues
  concurrency: Requêtes simultanées
  deadline_s: Délai, en secondes
  resumed_at: Interrompue et reprise
  imported_from: Importée de
  notes: Notes
  prompt: Invite
  model_id: Modèle demandé
  route: Envoyé à
  sdk_version: Client
  served: Modèle servi, selon le fournisseur
  batch: Lot
  sent_as_batch: Les requêtes ont été envoyées par lot.
  parameters: Paramètres demandés
  defaults: Ceux du fournisseur, par défaut
  hashes: Empreintes SHA-256
  receipt: Reçu (la trace de cette exécution)
  fixture: Cas
  schema: Schéma
  controls: Témoins (réponses types qui testent la notation)
  script: Règles (kit.yaml et checks.py, le cas échéant)
  generator: Noté par
judge:
  title: Comment les notes ont été contrôlées
  requests: Requêtes, contrôles et reprises compris
  unreadable: Réponses sans verdict
  cost: Coût de la notation
  prompt: L’invite du juge et ses contrôles pour {field}
  reply: La réponse brute du juge
  must_pass: devait réussir. {why}
  must_fail: devait échouer. {why}
  checked:
    one: Avant de noter {field}, le juge a réussi {n} contrôle.
    other: Avant de noter {field}, le juge a réussi les {n} contrôles. Ce sont des réponses rédigées, bonnes et mauvaises, dont le verdict est connu.
  no_poor_control: Le juge n’a été contrôlé qu’en partie sur {field}. Il n’a reçu aucune mauvaise réponse à rejeter, hormis celle qui lui dicte son verdict.
  partly_checked:
    one: Le juge n’a été contrôlé qu’en partie sur {field}. Il a rejeté à raison {n} réponse rédigée, mais n’en a reçu aucune qui devait réussir.
    other: Le juge n’a été contrôlé qu’en partie sur {field}. Il a rejeté à raison {n} réponses rédigées, mais n’en a reçu aucune qui devait réussir.
  agrees_on_pass: "{field} : une personne a jugé comme {grader} de la réussite de {ratio} sorties notées par les deux. La note de la personne prévaut."
  agrees_on_score: "{field} : une personne a donné le même score que {grader} à {ratio} sorties notées par les deux. La note de la personne prévaut."
share:
  head: Les décomptes et les empreintes d’une exécution trop grande pour un seul fichier. Ses sorties brutes sont dans bundle.zip
  verdicts: Chaque tentative et son verdict, sans sa sortie, pour un tableur
  bundle: Le reçu (la trace de cette exécution), son kit (le test) et le registre de sa publication
  receipt: Chaque tentative, avec sa sortie brute et son verdict
  results: Les mêmes tentatives, pour un tableur
  verifier: Le vérificateur, c’est-à-dire le générateur qui a construit ce site
  download: Enregistrez l’archive et le vérificateur dans un dossier vide, par les liens ci-dessus ou par cette commande
  verify: Dans le dossier qui contient les deux, avec Python 3.11 ou plus récent, installez le vérificateur, vérifiez les empreintes et notez de nouveau chaque sortie
  verify_with_code: Dans le dossier qui contient les deux, avec Python 3.11 ou plus récent, installez le vérificateur, vérifiez les empreintes et notez de nouveau chaque sortie. Cela exécute le fichier checks.py du kit, à lire d’abord
  by_hand: Ou, avec les outils courants et sans aucun code de l’éditeur, vérifiez seulement que les fichiers sont ceux de cette publication
  whose_verifier: Le vérificateur est du code de l’éditeur et s’exécute avec vos droits. Il détecte les erreurs et les fichiers abîmés. Si vous doutez de l’éditeur, utilisez une copie d’evidence-generator obtenue ailleurs. L’installation télécharge ses dépendances, mais la vérification se fait hors ligne.
  grades: Noter de nouveau prouve que ces décomptes découlent de ces sorties et de leurs notes enregistrées. Les notes sont comptées, et non recalculées. Rien ici ne montre qu’elles sont justes, ni que le correcteur nommé les a données.
  proves: Noter de nouveau prouve que ces décomptes découlent de ces sorties selon les règles du kit.
  cannot_prove: Noter de nouveau ne prouve pas que les sorties viennent d’un modèle, qu’aucune exécution n’a été écartée, ni que le corrigé est juste. Un identifiant de publication ne révèle un historique réécrit que si vous l’avez obtenu plus tôt ou ailleurs.
  no_base_url: Remplacez SITE par l’adresse de ce site.
  reference: Référence
  figure: Le chiffre, en lien Markdown
  badge: Le badge, en Markdown
  copy: Copier
  copied: Copié
output:
  range: Sorties des cas {first} à {last} sur {of}
  by_id: Sorties du cas {id}
  own_page: Lire les sorties de ce cas
  back: Revenir aux autres cas
  lede: Ouvrez une réponse pour lire toute sa sortie, reproduite telle quelle sauf mention contraire. Les sorties identiques sont regroupées, et la partie jugée est surlignée. Les caractères de contrôle apparaissent sous forme d’échappements.
  call: Appel d’outil
  repetitions: {one: "répétition {list}", other: "répétitions {list}"}
  attempt: tentative {n}
  not_deciding: tentative {n}, qu’une autre remplace
  not_run: Aucune tentative n’est enregistrée.
transcript:
  passages: {one: "{n} passage récupéré", other: "{n} passages récupérés"}
  steps: {one: "Transcription : {n} étape, {calls}", other: "Transcription : {n} étapes, {calls}"}
  calls: {one: "{n} appel d’outil", other: "{n} appels d’outil"}
  system: Consigne système
  user: Utilisateur
  assistant: Assistant
  tool: Résultat de l’outil
reason:
  field: "{field} : {text}."
  altered: "Ce n’est pas la sortie brute. Un autre outil a changé le texte du modèle : {how}"
  source_accepted: La source a compté cette réponse comme acceptée.
  source_rejected: La source n’a pas compté cette réponse comme acceptée.
  matches_differ: La première et la dernière occurrence du motif divergent.
  ungraded: "{field} : aucune note n’est consignée."
  answer:
    unclear: "{field} : indécise. La réponse finale, {answered}, n’est ni la valeur attendue, {expected}, ni clairement une autre."
    conflict: "{field} : indécise. Plusieurs réponses sont données comme finales, dont la valeur attendue, {expected}."
    unmarked: "{field} : indécise. Aucune réponse finale n’est claire, mais le texte contient peut-être la valeur attendue, {expected}."
    absent: "{field} : aucune réponse finale n’est donnée, et la valeur attendue, {expected}, ne figure nulle part."
  difference: "La première différence est au caractère {n} : {expected} contre {answered}."
  end_of_text: sa fin
  held: "{field} : réussit le contrôle « {check} »."
  broken: "{field} : échoue au contrôle « {check} »."
  parts: {one: "contrôle réussi : {count} sur {n}", other: "contrôles réussis : {count} sur {n}"}
  failed_parts: {one: "échec du contrôle {list}", other: "échec des contrôles {list}"}
  members:
    hits: {one: "{n} trouvé", other: "{n} trouvés"}
    extras: {one: "{n} en trop ({list})", other: "{n} en trop ({list})"}
    misses: {one: "{n} oublié ({list})", other: "{n} oubliés ({list})"}
  grade:
    passes: réussite
    fails: échec
    scored: le verdict est {verdict}, ce qui vaut {score}
    meets: "{score}, ce qui respecte le seuil de {mark}"
    misses: "{score}, ce qui ne respecte pas le seuil de {mark}"
    replaced: "{grader} avait dit {verdict}, et la note de la personne prévaut"
  absent: rien
  incomplete: La ligne n’a ni sortie ni statut.
  refusal: La réponse est un refus.
  finish: La réponse s’est terminée pour le motif « {reason} », qui n’est pas un arrêt normal.
  transport:
    timeout: Le délai de la requête a expiré, donc rien n’a été noté.
    error: La requête a échoué, donc rien n’a été noté.
    cancelled: La requête a été annulée, donc rien n’a été noté.
  parse:
    empty: La sortie est vide.
    bom: La sortie commence par une marque d’ordre des octets, que JSON n’admet pas.
    fence: La sortie contient un bloc de code, alors que seul un document JSON nu est admis.
    prose: La sortie ne commence pas comme un document JSON.
    duplicate_key: Le JSON contient deux fois la même clé.
    trailing: Un autre texte suit le document JSON.
    cut_off: Le JSON s’arrête avant sa fin.
    number: Le JSON contient un nombre hors limites.
    too_deep: Le JSON a plus de 100 niveaux d’imbrication.
    too_long: La sortie dépasse 1 Mio.
    broken_character: La réponse contient une moitié de caractère.
    no_object: La sortie ne contient aucun objet JSON complet.
    open_reasoning: Un bloc de réflexion est ouvert sans être fermé, il n’y a donc pas de réponse.
    no_match: Le motif du test ne trouve aucune réponse dans la sortie.
    invalid: La sortie n’est pas du JSON valide.
  schema:
    required: "{field} manque."
    additionalProperties: "{field} n’est pas une clé admise par le schéma."
    enum: "{field} n’a pas l’une des valeurs admises."
    type: "{field} n’a pas le bon type."
    whole: La sortie dans son ensemble enfreint la règle « {keyword} » du schéma.
    other_rule: "{field} enfreint la règle « {keyword} » du schéma."
  task:
    equals: "{field} : attendu {expected}, répondu {answered}."
    one_of: "{field} : attendu l’une des valeurs {expected}, répondu {answered}."
    set: "{field} : attendu les éléments {expected}, répondu {answered}."
    quote_from: "{field} : {answered} n’est pas une citation exacte de l’entrée."
    needs_review: "{field} : {answered} est une citation exacte mais absente de la liste approuvée, et doit être relue."
    custom: "{field} : la vérification propre au test rejette {answered}."
kit:
  kit: Kit
  explained: Kit (un test, avec ses cas et ses règles de notation)
  version: Version {version}
  open: Lire les règles et les cas de {version}
  older: "{version} n’est pas la dernière version de ce test."
  newest: Voir {version}
  read_cases: {one: "Lire son cas", other: "Lire les {n} cas"}
  sampling: {authored: "Cas rédigés pour ce test", fixed: Un jeu de test public entier, random: Un échantillon aléatoire, unstated: Choix des cas non précisé}
  population: "Population : {population}."
  labels_unstated: Le test ne dit pas qui a établi ses réponses attendues.
  class: Classe
  cases: Cas
  tests: Ce qu’elle teste
  file: Fichier
  no_runs: Aucune exécution n’a été publiée.
  run_count: {one: "{n} exécution", other: "{n} exécutions"}
  over_time: Exécutions
rule:
  headline: "Les modèles sont classés selon ce chiffre : {figure}."
  all_graded: Un évaluateur nommé juge chaque réponse. Ce site compte ces verdicts, sans pouvoir les recalculer.
  whole_text: Le texte de la sortie est la réponse, et doit respecter le schéma. Elle n’est jugée qu’ensuite.
  final_answer: Seule la réponse finale est jugée. C’est la totalité d’un texte court, ou ce qu’un texte plus long donne pour réponse.
  marked_last: "Une réponse est signalée par :"
  marked_first: "Une réponse est signalée par la première occurrence de :"
  answer: C’est la réponse attendue, hormis la mise en forme, les guillemets, un point final ou une unité. Elle échoue si c’est clairement une autre valeur, ou s’il n’y en a pas et que la réponse attendue ne figure nulle part. Sinon elle reste indécise jusqu’à ce qu’une note tranche.
  wrapped_json: La réponse doit être un seul document JSON conforme au schéma. Ses champs ne sont jugés qu’ensuite.
  unwrapping: "C’est la sortie brute qui est conservée et montrée. La réponse y est trouvée par ces étapes, dans l’ordre :"
  unwrap:
    tool_call: Si la sortie contient exactement un appel d’outil, prendre ses arguments.
    reasoning: Prendre ce qui suit la dernière balise de fin de réflexion. Un bloc de réflexion jamais fermé rend la sortie illisible.
    fence: S’il y a un bloc de code, prendre le contenu du dernier.
    prose: Prendre le premier objet JSON complet.
  extract_first: "C’est la première occurrence de :"
  else_last: "À défaut, la dernière occurrence de :"
  else_first: "À défaut, la première occurrence de :"
  prompts: Invites avec paramètres ou outils
  passes: Réussit si
  output:
    json: La sortie entière doit être un seul document JSON conforme au schéma. Ses champs ne sont jugés qu’ensuite.
    tool_calls: Les appels d’outils doivent avoir des arguments JSON valides et respecter le schéma. Ils ne sont jugés qu’ensuite.
    text: La réponse est extraite du texte par un motif et doit respecter le schéma. Elle n’est jugée qu’ensuite.
  unfinished:
    score: Un refus ou une réponse tronquée se note comme tout autre texte.
    fail: Un refus ou une réponse tronquée échoue, quel que soit son contenu.
  equals: Il est égal à la valeur attendue.
  one_of: Il est égal à l’une des valeurs attendues.
  set: Il a les éléments attendus, dans un ordre quelconque.
  number: Il a la valeur numérique attendue.
  quote_from: C’est une citation exacte, qui figure dans la liste approuvée.
  human_review: Rien ne le juge. Une personne doit le relire.
  assertions: Il satisfait toutes les assertions du cas.
  graded: Le verdict consigné d’un évaluateur nommé est suffisant. Il n’est pas recalculé.
  custom: Le code du test l’accepte.
  extract: "C’est la dernière occurrence de :"
  bounds: de {low} à {high}
  option:
    whitespace: Une suite d’espaces compte pour une seule.
    kind_number: La réponse est un nombre.
    kind_choice: La réponse est une lettre ou une étiquette.
    kind_text: La réponse est un texte.
    case: La casse est ignorée.
    ignore: La ponctuation et la mise en relief aux deux bouts sont ignorées.
    decimal: La virgule peut servir de séparateur décimal.
    find: Le premier nombre du texte compte.
    scale: "Barème des verdicts : {value}."
    pass: Le score minimal pour réussir est {value}.
    pass_at_most: Le score maximal pour réussir est {value}.
    rubric: "La grille : {value}"
    no_pass: Il n’y a pas de seuil, et aucun score n’échoue donc.
    range: Les scores vont {value}.
    better_lower: Un score plus bas est meilleur.
    better_higher: Un score plus élevé est meilleur.
    repeats: Chaque élément doit figurer autant de fois que prévu.
    tolerance: Un écart de {value} est admis.
    thousands: « {value} » peut séparer les milliers.
    source: La source est la clé « {value} » de l’entrée.
    function: La fonction est {value}, dans checks.py.
ranking:
  title: Classement
  of_version: Classement selon la {version}
  earlier: Classements selon les autres versions
  earlier_intro: Chaque version a son propre corrigé, et ses résultats ne sont donc comparés qu’entre eux.
  only_run: Voir l’exécution dont ils proviennent
  rank: Rang
  tied: "={rank}"
  model: Modèle
  accepted: Réponses acceptées
  gap: Avance sur le suivant
  level: à égalité
  unset: non réglé
  set: réglé
  prompt: "invite : {name}"
  won: {one: "{n} cas gagné", other: "{n} cas gagnés"}
  lost: {one: "{n} perdu", other: "{n} perdus"}
  per_accepted: Coût par réponse acceptée
  basis: {list: tarif public, reported: frais déclarés}
  latency: Latence médiane
  superseded: réévalué depuis
  outdated: testé de nouveau depuis
  more: {one: "{n} autre résultat ne figure pas ici.", other: "{n} autres résultats ne figurent pas ici."}
  differ:
    graders: Ces résultats ont eu des correcteurs différents, et un écart peut donc venir du correcteur.
    prompts: Ces exécutions ont utilisé des invites différentes, et un écart peut donc venir de l’invite.
  classes:
    title: Résultats par classe de cas
    intro: "{measure}, classe par classe."
    hardest: Voici les {shown} classes les plus difficiles, sur {of}.
  cost:
    title: Résultats et coût
    axis: Coût de toutes ses réponses dans cette exécution
    logarithmic: Coût de toutes ses réponses dans cette exécution ; chaque pas vaut dix fois le précédent
    word: Le mieux est en haut à gauche. Les coûts sont déclarés par l’auteur de l’exécution et ne sont pas une facture.
    lower: Le mieux est en bas à gauche. Les coûts sont déclarés par l’auteur de l’exécution et ne sont pas une facture.
    left_out:
      one: "{n} résultat est écarté, car il est incomplet ou sans coût."
      other: "{n} résultats sont écartés, car ils sont incomplets ou sans coût."
  history:
    axis: Exécutions, de la plus ancienne à la plus récente, à pas égaux
    undated: sans date
    hollow: Il manque des réponses ou des notes à un point creux, et aucune ligne ne le relie donc aux autres.
  file:
    take: "Graphiques à télécharger, chacun avec sa source et ses réserves :"
    one: Ce graphique en fichier
    dark: Pour une page sombre
    key: {open: "Les hachures montrent jusqu’où les réponses en suspens (manquantes, perdues ou indécises) pourraient porter un résultat.", interval: "Un trait montre l’intervalle à 95 % sur d’autres cas de ce genre."}
    offer: Graphiques, en Markdown
    title: "{kit} {version} : {chart}"
    status: "Statut : {status}"
    source: "Source : {source}"
    gone: Aucun résultat à montrer
    why_gone: Les résultats qui figuraient ici ont été retirés, supprimés ou réévalués. La source en donne la raison.
  apart: À part, car plus d’un dixième de leurs réponses sont manquantes, perdues ou indécises
  run_again: Autres exécutions des mêmes modèles, hors classement
  open: {one: "{n} en suspens", other: "{n} en suspens"}
  contender: en lice
  contenders: Sont en lice le premier et les modèles qu’il n’a pas nettement battus.
  verdict: {clear: nette, chance: peut-être due au hasard, open: encore en suspens}
  key:
    right: juste
    open: "en suspens : manquante, perdue ou indécise"
    wrong_format: mauvais format
    wrong: fausse
    interval: intervalle à 95 %, sur d’autres cas de ce genre
conclusion:
  sentence: "{conclusion}."
  clear: "{name} est nettement en tête : {gap} d’avance sur {rival}, plus que le hasard n’en explique"
  contested: "{name} est en tête, avec {gap} d’avance sur {rival}, plus que le hasard n’en explique, mais {other} pourrait encore être le meilleur"
  chance: "{name} est en tête, mais de trop peu pour trancher : le hasard peut expliquer {gap} d’avance sur {rival}"
  open:
    one: "{name} est en tête, avec {gap} d’avance sur {rival}, mais {n} réponse sans verdict pourrait l’annuler"
    other: "{name} est en tête, avec {gap} d’avance sur {rival}, mais {n} réponses sans verdict pourraient l’annuler"
  few_cases:
    one: "{name} est en tête, avec {gap} d’avance sur {rival}, mais {n} cas ne suffit pas à écarter le hasard"
    other: "{name} est en tête, avec {gap} d’avance sur {rival}, mais {n} cas ne suffisent pas à écarter le hasard"
  untestable: "{name} est en tête, avec {gap} d’avance sur {rival} ; un écart de macro-F1 n’est pas testé contre le hasard"
  behind_on_shared: "{name} est en tête, mais ne devance pas {rival} si l’on écarte les réponses sans verdict"
  tied: "{name} et {rival} se partagent la première place"
  tied_with_more:
    one: "{name}, {rival} et {n} autre se partagent la première place"
    other: "{name}, {rival} et {n} autres se partagent la première place"
  challenged: "{conclusion} ; {name}, qui figure à part, fait peut-être mieux encore"
  counts_only: {one: "Ces résultats ne valent que pour {n} cas, et ne désignent donc aucun gagnant", other: "Ces résultats ne valent que pour ces {n} cas, et ne désignent donc aucun gagnant"}
  none: Trop peu de réponses ont un verdict pour dire qui est en tête
  on_verdicts: "{rival} si l’on écarte les réponses sans verdict"
  on_shared: {one: "{rival} sur {n} cas où tous deux ont un verdict", other: "{rival} sur les {n} cas où tous deux ont un verdict"}
  too_open: "Aucun ordre ne peut encore être donné : {name} a le meilleur chiffre, mais {n} de ses {of} réponses n’ont pas de verdict"
  unordered: Aucun modèle ne peut être dit premier, car rien n’indique quelle exécution de {name} est la dernière
overall:
  title: Classement général
  measure: Moyenne des tests
  clear_on_all: "{name} est en tête au général, avec {gap} d’avance sur {rival}, qu’il devance nettement à chaque test"
  clear_on_some: "{name} est en tête au général, avec {gap} d’avance sur {rival}, qu’il devance nettement à {n} des {of} tests"
  clear_on_none: "{name} est en tête au général, avec {gap} d’avance sur {rival}, qu’il ne devance nettement à aucun test"
  counts_only: Ces moyennes ne valent que pour ces cas, et ne désignent donc aucun gagnant
  alone: Seul {name} est classé à tous ces tests
  averages: Le chiffre général est la moyenne simple des chiffres principaux de {kits}, chacun ramené de 0 % (le pire) à 100 % (le meilleur).
  several_settings: Quand un modèle a passé un test avec plusieurs réglages, leur moyenne compte.
  left_out: {one: "{n} modèle est écarté, car il n’est pas classé à chaque test.", other: "{n} modèles sont écartés, car ils ne sont pas classés à chaque test."}
  not_on_all: pas classé à chaque test
selftest:
  partly: "Exemples de bonne réponse, que cette construction a notés en entier : {examples} sur {cases}. Pour les autres, elle n’a vérifié que la réponse attendue."
  all_graded: "Un évaluateur donne chaque verdict de ce test, donc il n’y a pas de bonne réponse à essayer. Exemples : {examples} sur {cases}."
  controls_run: Puis {controls} (des réponses types au verdict connu) ont donné exactement les résultats ci-dessous.
  intro: Lors de cette construction, une bonne réponse a été notée pour {cases}, et chacune a été acceptée. Puis {controls} (des réponses types au verdict connu) ont donné exactement les résultats ci-dessous.
  controls: {one: "{n} témoin", other: "{n} témoins"}
  fails: "rejet : {finding}"
  passes: réussite
  missing_id: identifiant manquant
  duplicate_id: identifiant en double
  unknown_id: identifiant inconnu
change:
  title: Changements depuis {version}
  unknown: Cette version n’est pas disponible ici, donc les changements ne peuvent pas être calculés.
  none: Aucun cas, aucune règle et aucun fichier ne diffère.
  setting: "Réglage {name} :"
  rule: "Règle de {name} :"
  case_added: Le cas {name} a été ajouté.
  case_removed: Le cas {name} a été supprimé.
  case_expected: "Cas {name}, réponse attendue :"
  case_class: "Cas {name}, classe :"
  case_input: Le cas {name} a une autre entrée.
  case_rationale: Le cas {name} a une autre justification.
  case_example: Le cas {name} a un autre exemple.
  control_added: Le témoin {name} a été ajouté.
  control_changed: Le témoin {name} a été modifié.
  control_removed: Le témoin {name} a été supprimé.
  file_added: "{name} a été ajouté."
  file_changed: "{name} a été modifié."
  file_removed: "{name} a été supprimé."
  all: Voir ces {n} changements
  kinds:
    key: Corrigé
    scoring: Règles et fichiers
    cases: Questions
    other: Autres changements, sans effet sur les verdicts
retest:
  none: Aucun modèle n’a été exécuté deux fois avec le même corrigé.
  unordered: Certaines exécutions d’un même modèle n’ont pas de dates qui disent laquelle a précédé l’autre. Aucune d’elles ne compte donc comme la dernière, et elles ne montrent aucune tendance.
  title: Nouveaux tests
  intro: Ce qui a changé d’une exécution d’un modèle à la suivante, avec le même corrigé. Seules les réponses présentes dans les deux sont comparées.
  basis: {one: "acceptées, sur {n} réponse commune aux deux exécutions", other: "acceptées, sur les {n} réponses communes aux deux exécutions"}
  score_basis: "{measure}, sur les cas communs aux deux exécutions"
  other_prompt: Les deux exécutions ont utilisé des invites différentes.
  other_settings: Les deux exécutions ont utilisé des réglages différents.
  other_grader: Les deux exécutions ont eu des évaluateurs différents.
  by_release: Rien n’indique laquelle a eu lieu en premier, donc elles suivent l’ordre de leur publication.
  improved: En progrès
  regressed: En recul
  all: Voir les {n}
  open: "En suspens, faute de verdict dans l’une des exécutions : {n} ({cases})."
  unchanged: "Inchangés : {n}."
  in_measure: "{label} ({measure})"
  unchanged_in: "Inchangés ({measure}) : {n}."
  worse: en recul
  left_out: "Exclus, car absents d’une exécution : {n}."
feed:
  item: "{kind} : {name}"
  amended: Modifié
sides:
  title: Deux modèles côte à côte
  intro: Voyez lequel de deux modèles est en tête, dans quelles classes, et sur quels cas ils diffèrent.
  open: Comparer deux modèles
  figure: "{name}, {label} : {value}"
  first: Premier modèle
  in_measure: "{measure} : {sentence}"
  headline_only: Les cas ne sont comparés que sur cette mesure.
  other_scores: Autres scores
  second: Second modèle
  counts_only:
    one: "{name} fait mieux sur {n} cas et {rival} sur {losses}, ce qui ne désigne aucun vainqueur au-delà de ces cas"
    other: "{name} fait mieux sur {n} cas et {rival} sur {losses}, ce qui ne désigne aucun vainqueur au-delà de ces cas"
  few:
    one: "{lead}, mais {n} cas ne suffit pas à écarter le hasard"
    other: "{lead}, mais {n} cas ne suffisent pas à écarter le hasard"
  untestable: "{lead} ; un écart de macro-F1 n’est pas testé contre le hasard"
  shared:
    one: Ils sont comparés sur {n} cas, le seul où tous deux ont un verdict.
    other: Ils sont comparés sur les {n} cas où tous deux ont un verdict.
  interval: "Sur d’autres cas semblables, attendez-vous à une avance de {low} à {high} (intervalle à 95 %)."
  interval_in_points: "Sur d’autres cas semblables, attendez-vous à une avance de {low} à {high} points (intervalle à 95 %)."
  untested: Ces deux résultats sont éloignés dans un long classement, et leur écart n’est donc pas testé contre le hasard.
  same: Choisissez deux résultats différents.
  unknown: "Il n’y a pas de résultat « {name} » pour ce corrigé. Il a peut-être été retiré. Choisissez-en un autre."
  too_few: Il n’y a pas encore deux résultats pour ce corrigé.
  neighbours: Chaque modèle à côté du suivant dans le classement. Avec JavaScript, vous pouvez en choisir deux à votre gré.
  cases: Cas sur lesquels ils diffèrent
  won: "Où {name} fait mieux ({count})"
  other: autre réponse
  level: "À égalité ({count})"
  uncompared: "Non comparés ({count})"
  rank: Rang {rank}
  cases_won: Cas gagnés
  first_classes: Voici les {shown} premières classes, sur {of}.
  all_classes: Toutes les classes
  none: Aucun.
  show: Voir les deux réponses
  unread: Les réponses n’ont pas pu être affichées ici. Les liens ci-dessus y mènent.
  more: En voir plus
model:
  weakest: Classe, la plus faible d’abord
  stronger: Ses classes plus fortes
  others: Moyenne des autres
  failures: {one: "Lire {n} échec", other: "Lire {n} échecs"}
  failed_cases: {one: "Lire {n} cas en échec", other: "Lire les {n} cas en échec"}
  compare: Comparer avec {name}, ou un autre
  count: {one: "{n} modèle", other: "{n} modèles"}
  kits: {one: "{n} test", other: "{n} tests"}
  lede: Résultats sur {kits}, tirés de {runs}.
  recorded_as: "Enregistré sous :"
  latest: Derniers résultats
  results: Résultats
  no_total: Chaque test a ses propres cas et son propre corrigé, donc ses chiffres ne se comparent pas à ceux d’un autre.
  over_time: "{name} au fil du temps"
  moved: Ce qui a changé d’une exécution à l’autre, cas par cas
  set_aside: Résultats qui ne comptent plus
  merged: Ce modèle figure sous un autre nom
  table:
    lede: Les résultats de chaque modèle à chaque test, sauf ceux qu’une exécution ultérieure remplace.
    sideways: {one: "{n} test.", other: "{n} tests. Faites défiler le tableau pour tous les voir →"}
    not_run: non testé
    apart: trop de réponses sans verdict pour être classé
    sort: Trier par {name}
    earlier: aucun résultat actuel ; voir les précédents
    elsewhere: d’autres dans une autre version
    others: Autres modèles
    others_intro: Leurs résultats ont été retirés, ou relèvent d’un corrigé antérieur.
    empty: Aucune exécution d’un modèle nommé n’a été publiée.
  place: rang {n} sur {of}, sur ces cas
  before: "Avant :"
  gone: Aucun résultat à afficher
  why_gone: Les résultats qui figuraient ici ont été supprimés, ou figurent désormais sous un autre nom.
  shared_place: rang {n} ex æquo sur {of}, sur ces cas
rest:
  settings: Réglages de chaque modèle
  citations: Badge et citation de chaque modèle
  results: Voir tous les résultats
  classes: Voir toutes les classes
  moved: Voir sur sa propre page
  comparisons: Comparaison des modèles
  configurations: Réglages, badge et citation de chaque modèle
  answers: Toutes les réponses fausses, par champ
  fields: Réponses fausses dans chaque champ
  matrix: Voir les autres, avec leurs sorties
  notices: Les {n} avis
  runs: Voir toutes les exécutions
  figures: Autres chiffres
turning:
  label: Pages de cette liste
  place: Page {n} sur {of}
  previous: Précédente
  next: Suivante
runs:
  title: Toutes les exécutions
  lede: Dans une exécution, un ou plusieurs modèles répondent aux cas d’un test. Les plus récentes viennent en premier, quand leur ordre est connu.
  superseded: "Ce résultat est remplacé. Les classements entre exécutions retiennent la nouvelle notation :"
closed:
  only_counts: Une publication n’enregistre que des décomptes. Aucun autre chiffre de cette exécution, tel qu’un F1 ou un score, ne figure donc ici.
  title: "{name} ({status})"
  withdrawn: L’éditeur a retiré ce contenu. Ses fichiers sont toujours comparés à leurs empreintes, mais rien n’y est noté de nouveau, et il ne doit plus être cité.
  removed: L’éditeur a supprimé ce contenu. Seuls restent ses empreintes et les décomptes enregistrés à sa publication.
  recorded: Décomptes enregistrés à la publication
  not_recomputed: décomptes enregistrés, non recalculés
  cases: Ces cas figuraient sur cette page. Les fichiers à télécharger les contiennent toujours.
  remains: Voir ce qui reste
guide:
  guide: Guide
  moved: Ce guide a changé d’adresse
  footnote: Ce lien cite un résultat dont un cas fait l’objet d’un avis.
  home: Accueil
  by: Par {names}
  released: Publié le {date}
  amended: Modifié le {date}
  notes: Notes
  back: Retour au texte
  overtaken: "résultats cités\u00a0: {changes}"
  rests_on:
    correction: Des preuves sur lesquelles repose ce guide ont été corrigées
    dispute: Des preuves sur lesquelles repose ce guide sont contestées
    withdrawal: Des preuves sur lesquelles repose ce guide ont été retirées
    removal: Des preuves sur lesquelles repose ce guide ont été supprimées
embed:
  source: "Source\u00a0:"
  read_notice: Lire l’avis
  rescored: Ces sorties ont été notées à nouveau depuis
  withdrawn: L’éditeur a retiré cette exécution, qui n’est donc plus affichée ici.
  removed: L’éditeur a supprimé cette exécution.
  gone: Ce qui était affiché ici n’est plus disponible.
  too_large: Ce contenu est trop volumineux pour figurer ici. Les liens ci-dessous y mènent.
callout: {note: Remarque, tip: Conseil, important: Important, warning: Avertissement, caution: Attention}
quotes: {open: "«\u202f", close: "\u202f»", inner_open: “, inner_close: ”}
release:
  named: Publication {number}
  lede: Une publication est un ensemble de fichiers publiés en même temps. Elle liste tous les fichiers publiés avec leur empreinte et nomme celle qui la précède.
  id: Identifiant
  id_is: L’identifiant est le SHA-256 de SHA256SUMS.
  previous: Fait suite à
  record: Registre
  unreleased: Non publiés
  unreleased_count:
    one: "{n} exécution des mêmes tests était dans le projet et n’a pas été publiée."
    other: "{n} exécutions des mêmes tests étaient dans le projet et n’ont pas été publiées."
  notices: Avis
  amended: Ajouté aux kits, ou modifié
  removed: Supprimé
