# Every colour of the site: its pages, charts, badges and icon. In your own copy, keep only the lines that you change.
#
# A value is "#rrggbb" in quotes, the name of a colour, or a mix of two, like `20% accepted on paper`.
# A colour can name only those that come before it in the built-in file.
# Printed pages, badges and the icon use the light values. A style sheet reads a colour as var(--name).

# Backgrounds, lines and text
paper: {light: "#fcfbf8", dark: "#14171b"}
panel: {light: "#ffffff", dark: "#1b1f25"}
wash: {light: "#f3f1ea", dark: "#232830"}
rule: {light: "#dedad0", dark: "#363d47"}
ink: {light: "#1d2126", dark: "#e7e6e1"}
quiet: {light: "#5a6069", dark: "#a4abb5"}
on-solid: {light: panel, dark: paper}  # text on a strong colour
picture: {light: "#ffffff", dark: "#ffffff"}  # behind a guide's transparent pictures

# Links, badges and the icon
link: {light: "#1b5286", dark: "#8dbdf0"}
badge-label: {light: 90% ink on paper, dark: wash}

# The accent: right answers, bars and the high end of heat maps. All its shades follow `accepted`.
accepted: {light: "#3f8468", dark: "#5bab89"}
accepted-ink: {light: 55% accepted on ink, dark: 55% accepted on ink}
accepted-wash: {light: 17% accepted on panel, dark: 20% accepted on paper}

# Caveats and notices
warn: {light: "#6f4500", dark: "#f0cb7e"}
warn-wash: {light: "#fbf1d9", dark: "#342b15"}
alarm: {light: "#9a2b1f", dark: "#ffab9d"}
alarm-wash: {light: "#fbe6e1", dark: "#3d211d"}

# Answers that are not accepted
task: {light: "#b5503f", dark: "#e8917f"}  # wrong
task-ink: {light: "#86200f", dark: "#ffd3cb"}
task-wash: {light: "#f2bcb1", dark: "#7a3226"}
schema: {light: "#96610a", dark: "#e2b052"}  # in the wrong format
parse: {light: "#6e4fa8", dark: "#b9a0ee"}  # unreadable
unfinished: {light: "#1f6c96", dark: "#74bde4"}
transport: {light: "#50565f", dark: "#aab1bb"}  # a failed request
judged: {light: "#d6e4f3", dark: "#2a3f57"}

# Heat maps, from the lowest scores to the highest
shade-1: {light: task-wash, dark: 82% task-wash on paper}
shade-2: {light: "#f9dfcf", dark: "#4d3121"}
shade-3: {light: "#f5f0dc", dark: "#34321f"}
shade-4: {light: accepted-wash, dark: accepted-wash}
shade-5: {light: 38% accepted on panel, dark: 36% accepted on paper}

# Charts. The first line of a chart has the accent, and the next three have these tones.
tone-1: {light: "#3b6fc4", dark: "#3b6fc4"}
tone-2: {light: "#c4701b", dark: "#c4701b"}
tone-3: {light: "#a355b0", dark: "#a355b0"}
chart-paper: {light: panel, dark: paper}  # this and the next four are only for charts' files
chart-bar: {light: 80% accepted on paper, dark: 80% accepted on paper}
chart-bar-apart: {light: 50% quiet on paper, dark: 50% quiet on paper}
chart-track: {light: 50% rule on paper, dark: 50% rule on paper}
chart-axis: {light: 70% quiet on paper, dark: 70% quiet on paper}

# Words found by a search
found: {light: "#f6dc7a", dark: "#f6dc7a"}
found-ink: {light: ink, dark: paper}

# Highlighted code
code-comment: {light: quiet, dark: quiet}
code-keyword: {light: "#8a2c6d", dark: "#e9a3d3"}
code-string: {light: accepted-ink, dark: accepted-ink}
code-value: {light: "#8a4a00", dark: "#f0c27e"}
code-name: {light: link, dark: link}
