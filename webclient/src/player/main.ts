import { Player } from "./player";

const player = new Player();
player.join();
window.addEventListener("hashchange", () => player.join());
// A page that the browser keeps for its Back button must not keep its connection too.
window.addEventListener("pagehide", () => player.close());
window.addEventListener("pageshow", ({ persisted }) => persisted && player.join());
