// Which kind of question comes next. A kind is mastered once it has been right twice running.

import { storageUnder } from "./storage.js";

const RUN = 2;
const GAP = 2; // other questions before a kind comes back, where there are others

export const practice = storageUnder("practice:");

// Its `streak` of right answers, whether it was `missed` and not mastered since, the `turn` at
// which it was last answered, and the number of the `variant` that is next.
export const recordOf = (kind) => ({ streak: 0, missed: false, turn: 0, ...practice.get(`kind-${kind.name}`) });

export const isMastered = (kind) => recordOf(kind).streak >= RUN;

const turns = () => Math.max(0, ...practice.entries("kind-").map(([, record]) => record.turn ?? 0));

export function noteAnswer(kind, isRight) {
  const record = recordOf(kind);
  const streak = isRight ? record.streak + 1 : 0;
  const missed = !isRight || (record.missed && streak < RUN);
  practice.set(`kind-${kind.name}`, { ...record, streak, missed, turn: turns() + 1 });
}

// Variants come in their order, from a random start, so none returns before all have been shown.
export function takeVariant(kind) {
  const record = recordOf(kind);
  const variant = (record.variant ?? Math.floor(Math.random() * kind.variants)) % kind.variants;
  practice.set(`kind-${kind.name}`, { ...record, variant: variant + 1 });
  return variant;
}

// First a missed kind whose gap is over, then a new one, then one not yet mastered, then the oldest.
export function nextKind(kinds) {
  const now = turns();

  function urgency(kind) {
    const { missed, turn } = recordOf(kind);
    const isRested = now - turn >= GAP;
    if (missed && isRested) return 3;
    if (!turn) return 2;
    return isRested && !isMastered(kind) ? 1 : 0;
  }

  const ranked = kinds.map((kind) => ({ kind, urgency: urgency(kind), turn: recordOf(kind).turn, lot: Math.random() }));
  ranked.sort((a, b) => b.urgency - a.urgency || a.turn - b.turn || a.lot - b.lot);
  return ranked[0].kind;
}
