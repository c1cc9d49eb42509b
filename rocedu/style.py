"""The course's colours, from the Okabe-Ito palette. Colour is never the only cue."""

SICK = "#D55E00"
HEALTHY = "#0072B2"
SICK_MARKER = "^"
HEALTHY_MARKER = "o"
SICK_HATCH = "///"

INK = "#1F2933"
MUTED = "#66707A"
RULE = "#D9DEE3"
WASH = "#F3F5F7"
PAPER = "#FFFFFF"
HIGHLIGHT = "#FFE9A8"
GOOD = "#007A5A"

# Models never borrow the colours of the two classes.
CURVES = (INK, "#009E73", "#B8588F", "#B07A00")
CURVE_DASHES = ("-", "--", "-.", (0, (1, 1)))
