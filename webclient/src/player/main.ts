import { Player } from "./player";

const player = new Player();
player.join();
window.addEventListener("hashchange", () => player.join());
// A page that the browser keeps for its Back button must not keep its seat too.
window.addEventListener("pagehide", () => player.leave());
window.addEventListener("pageshow", ({ persisted }) => persisted && player.join());
