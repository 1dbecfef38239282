// What a guest has changed about the touch pad, in the form that is saved.

export const pieces = [
  ...["left-stick", "right-stick", "dpad", "face"],
  ...["lb", "rb", "lt", "rt", "ls", "rs", "back", "start", "guide"],
] as const;

/** What moves as one: a stick, the d-pad, the four face buttons, or any other button. */
export type Piece = (typeof pieces)[number];

/** A piece's offset from its usual place, rightwards and down in the pad's units, and its size. */
export interface Adjustment {
  x: number;
  y: number;
  scale: number;
}

export type Adjustments = Partial<Record<Piece, Adjustment>>;
export type Orientation = "landscape" | "portrait";
export type TouchLayout = Record<Orientation, Adjustments>;

export const unadjusted: Adjustment = { x: 0, y: 0, scale: 1 };
export const smallestScale = 0.6;
export const largestScale = 1.8;

/** Keeps what makes sense of a saved layout. All else takes its usual place. */
export function readLayout(saved: unknown): TouchLayout {
  const { landscape, portrait } = Object(saved);
  return { landscape: readAdjustments(landscape), portrait: readAdjustments(portrait) };
}

function readAdjustments(saved: unknown): Adjustments {
  const adjustments: Adjustments = {};
  for (const piece of pieces) {
    const { x, y, scale } = Object(Object(saved)[piece]);
    const valid = [x, y, scale].every(Number.isFinite) && scale >= smallestScale && scale <= largestScale;
    if (valid) adjustments[piece] = { x, y, scale };
  }
  return adjustments;
}
