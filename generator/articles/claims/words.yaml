# The words of a claim in languages that have no built-in catalogue. The keys are those under `claims` in strings/en.yaml.
de:
  percent: Prozent, v. H., vom Hundert
  points: Punkt, Punkte, Punkten, Prozentpunkt, Prozentpunkte, Prozentpunkten
  milliseconds: Millisekunde, Millisekunden
  seconds: Sekunde, Sekunden, Sek
  dollars: US-Dollar
  thousand: Tausend, Tsd
  million: Millionen, Mio
  other_units: Minuten, Stunde, Stunden, Mal, Promille
  of: von, aus
  articles: der, die, das, den, dem, insgesamt
  above: über, mehr als
  below: unter, weniger als
  at_least: mindestens
  at_most: höchstens
  about: etwa, rund, ungefähr, ca.
  overall: insgesamt
  result_before: erreichte, erzielte, bestand, Genauigkeit
  result_after: richtig, richtige, korrekt, korrekte, falsch, falsche
  labels: Fall, Lauf, Tabelle, Abbildung, Abschnitt, Seite
  and: und, oder
  belongs_to: für, von, bei
  contrast: als, gegenüber, gegen, bewertet von
  ahead: vor, vorn, führt, besser, schlägt, gewinnt, gewann
  behind: hinter, zurück, schlechter, Rückstand, verliert, verlor
  apart: Abstand, Unterschied
  but: aber
  linking: von, bei
  right: richtig, richtige, korrekt, korrekte, Trefferquote
  wrong: falsch, falsche, Fehler, Fehlerquote
  interval: Intervall, Intervalle, Intervallen, Konfidenzintervall, Konfidenzintervalle, Konfidenzintervallen
es:
  percent: por ciento, porciento
  points: punto, puntos, puntos porcentuales
  milliseconds: milisegundos
  seconds: segundo, segundos
  dollars: dólar, dólares
  cents: centavos
  thousand: mil
  million: millón, millones
  other_units: minutos, horas, veces
  of: de
  articles: el, los, las
  above: más de
  below: menos de
  result_after: correctas, correctos, aciertos
  labels: caso, tabla
  and: y
  belongs_to: para
  contrast: frente a, a diferencia de
  ahead: supera a, por delante de, mejor que
  behind: por detrás de, peor que
it:
  percent: per cento, percento
  points: punti, punti percentuali
  milliseconds: millisecondi
  seconds: secondi
  dollars: dollari
  million: milioni
  other_units: minuti, ore
  of: su
pt:
  percent: por cento
  points: ponto, pontos, pontos percentuais
  milliseconds: milissegundos
  million: milhões
nl:
  percent: procent
  points: punten, procentpunt, procentpunten
  milliseconds: milliseconden
  seconds: seconden
  million: miljoen
  of: van
sv:
  percent: prosent, prosenttia
  points: procentenheter
  milliseconds: millisekunder
  seconds: sekunder
  of: av
pl:
  percent: procenta, procenty, procentów, proc
  points: punkty, punktów, punktu
  milliseconds: milisekund
  seconds: sekund, sekundy
  dollars: dolarów, dolara
  of: z
ru:
  percent: процент, процента, процентов, відсотків, відсотки, відсотка
  points: пункт, пункта, пунктов, процентных пункта, процентных пунктов
  milliseconds: мс, миллисекунд
  seconds: секунд, секунды
  dollars: доллара, долларов
  of: из
ja:
  percent: パーセント
  points: ポイント
  milliseconds: ミリ秒
  seconds: 秒
  dollars: ドル
zh:
  points: 个百分点
  milliseconds: 毫秒
  dollars: 美元
ko:
  percent: 퍼센트
hi:
  percent: प्रतिशत
th:
  percent: เปอร์เซ็นต์
ar:
  percent: بالمئة, في المئة
