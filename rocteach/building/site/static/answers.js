// Reads and marks a typed answer as the quiz does: rocedu/quiz/typed.py and rocteach/questions/key.py.

const DECIMAL = String.raw`[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d{1,2})?`;
const NUMBER = new RegExp(String.raw`^(${DECIMAL})(?:\s*/\s*(${DECIMAL}))?(\s*%)?$`);
const GROUPED = /^[1-9]\d{0,2}[.,]\d{3}$/; // one number in Brazil, and another in Britain
const ROUNDING = 1e-9;

// The number in `text`, or undefined: 0.75, 0,75, 75% and 3/4 are the same.
function numberIn(text, question) {
  const tidy = text.replace(/[\u200b\u200e\u200f\ufeff]/g, "").replace(/[²³]/g, "^").normalize("NFKC");
  const bare = tidy.toLowerCase().replace("−", "-").replace("⁄", "/").replace(/^[\s(["']+|[\s)\].,;"']+$/g, "");
  const found = NUMBER.exec(bare);
  if (!found || (!question.places && GROUPED.test(bare))) return undefined;
  const [top, bottom] = [found[1], found[2] ?? "1"].map((part) => Number(part.replace(",", ".")));
  const value = top / bottom / (found[3] ? 100 : 1);
  return Number.isFinite(value) ? value : undefined;
}

// Whether the answer `isReadable` and `isRight`, and the known `mistake` that leads to it.
export function mark(text, question) {
  const isChoice = question.options.length > 0;
  const value = isChoice ? text : numberIn(text, question);
  const near = (target) => (isChoice ? value === target : Math.abs(value - target) <= question.tolerance + ROUNDING);
  let fits = Boolean(value);
  if (!isChoice) fits = value >= 0 && (question.places ? value <= 1 : Number.isInteger(value) && value < 1e6);
  // A rate where a count was asked for has the wrong form, and is a known mistake all the same.
  const mistake = question.mistakes.find((one) => near(one.value));
  const isRight = fits && near(question.right);
  return { isReadable: fits || Boolean(mistake), isRight, mistake: isRight ? undefined : mistake };
}
