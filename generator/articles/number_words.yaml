# Units and other words around a number, in languages that have no built-in catalogue.
# The keys are those under `claims` in strings/en.yaml.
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
  labels: Fall, Lauf, Tabelle, Abbildung, Abschnitt, Seite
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
  labels: caso, tabla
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
