// The standard mapping's buttons, in order.
const BUTTONS = "a b x y lb rb lt rt back start ls rs up down left right guide".split(" ");

/** The bits of a pad event's `buttons`. */
export const XINPUT = { up: 0x1, start: 0x10, lb: 0x100, a: 0x1000, b: 0x2000, x: 0x4000, y: 0x8000 };

/** Runs in the page. Like a real pad, the fake stays hidden until it is first used. */
export function installFakePad() {
  let pad = null;
  window.rumbles = [];
  const vibrationActuator = {
    effects: ["dual-rumble"],
    async playEffect(type, effect) {
      window.rumbles.push({ type, ...effect });
      return "complete";
    },
    reset: async () => "complete",
  };
  navigator.getGamepads = () => [pad, null, null, null];
  window.setFakePad = (values, axes) => {
    const isNew = !pad;
    pad = {
      id: "Fake pad (STANDARD GAMEPAD Vendor: 045e Product: 028e)",
      index: 0,
      connected: true,
      mapping: "standard",
      timestamp: performance.now(),
      buttons: values.map((value) => ({ value, pressed: value > 0.1, touched: value > 0 })),
      axes,
      vibrationActuator,
    };
    if (isNew) dispatchEvent(Object.assign(new Event("gamepadconnected"), { gamepad: pad }));
  };
}

/** Sets the whole fake pad, in the browser's units: `{ a: 1, lt: 0.5, ly: -1 }`. What is left out is at rest. */
export function setPad(page, controls = {}) {
  const valuesOf = (names) => names.map((name) => controls[name] ?? 0);
  const state = [valuesOf(BUTTONS), valuesOf(["lx", "ly", "rx", "ry"])];
  return page.evaluate(([buttons, axes]) => window.setFakePad(buttons, axes), state);
}

/** The effects that the page has played on the fake pad. */
export const rumbles = (page) => page.evaluate(() => window.rumbles);
