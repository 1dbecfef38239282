import assert from "node:assert/strict";
import { test } from "node:test";
import { atRest } from "../src/sdk/input/pad";
import { Fingers } from "../src/sdk/touch/fingers";
import { arrange, unitFor } from "../src/sdk/touch/geometry";
import { pieces, readLayout } from "../src/sdk/touch/layout";

const area = { width: 704, height: 304, orientation: "landscape" };
const boxes = arrange(area, {});

/** A point so many units right of and below a piece's centre. */
const near = (piece, x = 0, y = 0) => ({ x: boxes[piece].x + 4 * x, y: boxes[piece].y + 4 * y });

/** What one finger holds at each point of its path. */
function slide(...path) {
  const fingers = new Fingers();
  fingers.place(1, path[0], boxes);
  return path.map((at) => {
    fingers.move(1, at, boxes);
    return [...fingers.buttons()].sort().join("+");
  });
}

test("a stick centres where the thumb lands, stops at its rim, and heeds one thumb", () => {
  assert.equal(unitFor(area), 4);
  const fingers = new Fingers();
  fingers.place(1, near("left-stick", 30, -10), boxes);
  assert.deepEqual(fingers.state(), atRest);
  fingers.move(1, near("left-stick", 36, -10), boxes);
  assert.deepEqual(fingers.state(), { ...atRest, lx: 16384 });
  assert.equal(fingers.place(2, near("left-stick"), boxes), false);
  fingers.move(1, near("left-stick", 60, -50), boxes);
  assert.deepEqual(fingers.state(), { ...atRest, lx: 19661, ly: 26214 });
  fingers.move(1, near("lb"), boxes);
  assert.equal(fingers.state().buttons, 0);
  fingers.liftAll();
  assert.deepEqual([fingers.move(1, near("lb"), boxes), fingers.state()], [false, atRest]);
});

test("the d-pad has eight directions and a still hub, and keeps a thumb that strays", () => {
  const at = (degrees) =>
    near("dpad", 12 * Math.sin((degrees * Math.PI) / 180), -12 * Math.cos((degrees * Math.PI) / 180));
  const round = ["up", "right+up", "right", "down+right", "down", "down+left", "left", "left+up"];
  assert.deepEqual(slide(...round.map((_, eighth) => at(45 * eighth))), round);
  assert.deepEqual(slide(at(25), at(29), near("dpad", 1, 1), near("dpad", 90, 0)), ["up", "right+up", "", "right"]);
});

test("a thumb slides between buttons, holds two from between them, and never slips onto a menu", () => {
  const path = [near("face", 0, 12), near("face", -6, 6), near("face", -12, 0), near("face"), near("rb"), near("rt")];
  assert.deepEqual(slide(...path), ["a", "a+x", "x", "", "rb", "rt"]);
  assert.deepEqual(slide(near("start"), near("guide"), near("right-stick"), near("start")), ["start", "", "", "start"]);
});

test("a button that two fingers hold stays down until both lift", () => {
  const fingers = new Fingers();
  for (const id of [1, 2]) fingers.place(id, near("lt"), boxes);
  fingers.lift(1);
  assert.equal(fingers.state().lt, 255);
  fingers.lift(2);
  assert.equal(fingers.state().lt, 0);
});

test("on every screen, each piece is inside the area and owns its centre, even when saved far outside", () => {
  const sizes = [524, 623, 800, 1136].flatMap((long) => [190, 276, 346, 776].map((short) => [long, short]));
  for (const [long, short] of sizes) {
    for (const each of [
      { width: long, height: short, orientation: "landscape" },
      { width: short, height: long, orientation: "portrait" },
    ]) {
      const usual = arrange(each, {});
      for (const piece of pieces.filter((piece) => !/stick|dpad|face/.test(piece))) {
        const fingers = new Fingers();
        fingers.place(1, usual[piece], usual);
        assert.deepEqual([...fingers.buttons()], [piece]);
      }
      const lost = arrange(each, { face: { x: 999, y: -999, scale: 1.8 }, dpad: { x: -999, y: 999, scale: 1 } });
      for (const { x, y, width, height } of Object.values(lost)) {
        const margins = [x - width / 2, y - height / 2, each.width - x - width / 2, each.height - y - height / 2];
        assert.ok(Math.min(...margins) > -1e-6, JSON.stringify(each));
      }
    }
  }
});

test("a damaged layout loses only its damaged pieces", () => {
  const face = { x: -3, y: 2, scale: 1.5 };
  const landscape = { face, dpad: { x: "1", y: 0, scale: 1 }, lb: { x: 0, y: 0, scale: 99 }, rb: null, other: face };
  assert.deepEqual(readLayout({ landscape, portrait: 7 }), { landscape: { face }, portrait: {} });
  for (const saved of [undefined, null, "x", []]) assert.deepEqual(readLayout(saved), { landscape: {}, portrait: {} });
});
