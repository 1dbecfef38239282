// The on-screen pad, and the guest's say over it and over vibration. It builds its own elements.
export { TouchControls, type TouchOptions, type TouchSettings } from "./controls";
export { readLayout, type TouchLayout } from "./layout";
