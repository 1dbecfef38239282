// Plays the host's rumble on whatever a guest has: a pad's motors, a phone's, or an embedding app's own.
export { Haptics } from "./haptics";
export type { Effect, Motor } from "./motor";
