import assert from "node:assert/strict";
import { test } from "node:test";
import { evdevCodes } from "../src/sdk/input/keycodes";
import { atRest } from "../src/sdk/input/pad";
import { PadSlots, readPad } from "../src/sdk/input/physical";

function pad({ index = 0, held, value = 1, axes = [0, 0, 0, 0] }) {
  const buttons = Array.from({ length: 17 }, (_, at) => ({ pressed: at === held, value: at === held ? value : 0 }));
  return { index, buttons, axes };
}

test("the standard layout maps to XInput's bits and triggers", () => {
  const bits = [0x1000, 0x2000, 0x4000, 0x8000, 0x100, 0x200, 0, 0, 0x20, 0x10, 0x40, 0x80, 1, 2, 4, 8, 0x400];
  for (const [held, bit] of bits.entries()) assert.equal(readPad(pad({ held })).buttons, bit);
  assert.deepEqual(readPad(pad({ held: 6, value: 0.2 })), { ...atRest, lt: 51 });
  assert.deepEqual(readPad(pad({ held: 7 })), { ...atRest, rt: 255 });
});

test("sticks have no dead zone, reach both ends, and count up as positive", () => {
  const read = (...axes) => readPad(pad({ axes }));
  assert.deepEqual(read(0.01, 0.03, 0.1, -0.1), { ...atRest, lx: 328, ly: -983, rx: 3277, ry: 3277 });
  assert.deepEqual(read(1, 1, -1, -1), { ...atRest, lx: 32767, ly: -32768, rx: -32768, ry: 32767 });
});

test("a pad that comes back under another index gets its slot back", () => {
  const slots = new PadSlots();
  const assign = (...pads) => slots.assign(pads.map(pad)).map((found) => found?.index);
  assert.deepEqual(assign({ index: 0, held: 0 }, { index: 1, held: 0 }), [0, 1]);
  assert.deepEqual(assign({ index: 1 }), [undefined, 1]);
  assert.deepEqual(assign({ index: 1 }, { index: 2, held: 0 }), [2, 1]);
});

test("a spare pad's drift takes no slot, but a lone pad's slightest move does", () => {
  const drifting = pad({ axes: [0.05, 0, 0, 0] });
  const used = pad({ index: 1, held: 0 });
  assert.deepEqual(new PadSlots().assign([drifting, used]), [used]);
  assert.deepEqual(new PadSlots().assign([drifting]), [drifting]);
});

test("each run of key codes ends on the kernel's number", () => {
  const ends = {
    ...{ Backspace: 14, Enter: 28, Backquote: 41, ShiftRight: 54, ScrollLock: 70, NumpadAdd: 78 },
    ...{ NumpadDecimal: 83, IntlRo: 89, AltRight: 100, Delete: 111, ContextMenu: 127 },
  };
  for (const [name, code] of Object.entries(ends)) assert.equal(evdevCodes.get(name), code, name);
});
