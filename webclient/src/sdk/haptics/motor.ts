/** Two motors' levels from 0 to 1, with the guest's strength applied. They end by themselves after `ms`. */
export interface Effect {
  /** The heavy, low-frequency motor. */
  readonly strong: number;
  /** The light, high-frequency motor. */
  readonly weak: number;
  readonly ms: number;
}

/** Something that shakes. An embedding app supplies its own, over Core Haptics or Android's vibrator. */
export interface Motor {
  /** Replaces the last effect. A lasting rumble is repeated before it ends, and a stop is all zeros. */
  play(effect: Effect): void;
  /** A light click for a touch, at a strength from 0 to 1. It must not end the effect that is playing. */
  tick?(strength: number): void;
}

export const still: Effect = { strong: 0, weak: 0, ms: 0 };

/** A pad's own motors, if the browser can drive them. */
export function padMotor(pad: Gamepad | undefined): Motor | undefined {
  const actuator = pad?.vibrationActuator;
  if (!actuator?.playEffect) return undefined;
  return {
    play({ strong, weak, ms }) {
      const effect = { duration: ms, strongMagnitude: strong, weakMagnitude: weak };
      // A hidden page is refused, which is as it should be.
      actuator.playEffect("dual-rumble", effect).catch(() => {});
    },
  };
}
