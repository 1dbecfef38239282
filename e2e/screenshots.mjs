// Retakes the manual's screenshots, from a real host that shares the demo with real guests' pages.
import { join } from "node:path";
import { PHONE, startChromium } from "./rig/chromium.mjs";
import { region, socketGuests } from "./rig/console.mjs";
import { fixedVideo, startHost } from "./rig/host.mjs";
import { XINPUT } from "./rig/pad.mjs";
import { ROOT } from "./rig/paths.mjs";
import { withScope } from "./rig/scope.mjs";
import { centreOf, handOn } from "./rig/touch.mjs";

const LAPTOP = { viewport: { width: 960, height: 540 } };
const CONSOLE = { viewport: { width: 1280, height: 830 } };

const imagePath = (name) => join(ROOT, "docs/images", name);

/** Seats one guest who holds keys, and one who holds the touch pad, so that both have a ship that fires. */
async function seatPlayers(host, browser) {
  const laptop = await browser.join(host.links.player, { device: LAPTOP });
  for (const key of ["Space", "KeyL"]) await laptop.keyboard.down(key);
  await host.waitForPad(1, { buttons: XINPUT.a });

  const phone = await browser.join(host.links.player, { device: PHONE });
  const hand = await handOn(phone);
  await hand.put(1, "a");
  await hand.put(2, "left-stick");
  await hand.put(2, await centreOf(phone, "left-stick", -14, 10));
  await host.waitForPad(2, { buttons: XINPUT.a });
  return { laptop, phone };
}

async function pictureGuests(browser, { laptop, phone }) {
  await laptop.mouse.move(480, 270); // shows the bar
  const shots = await Promise.all([laptop, phone].map((page) => page.screenshot()));
  const [left, right] = shots.map((shot) => `data:image/png;base64,${shot.toString("base64")}`);
  const page = await browser.open("about:blank", { device: { viewport: { width: 1500, height: 600 } } });
  await page.setContent(`
    <style>
      main { display: inline-flex; align-items: center; gap: 16px; padding: 16px; background: #161a23; }
      img { border: 4px solid #495064; }
    </style>
    <main><img src="${left}" width="760"><img src="${right}" width="620"></main>`);
  await page.locator("main").screenshot({ path: imagePath("guests.png") });
}

async function pictureConsole(host, page, arrive) {
  await host.api("PUT", `/queue/${await arrive(host.ready.queue, "")}`);
  await host.api("PATCH", "/rules", { ask: true });
  await arrive(host.links.player, "");

  await page.getByText("1 knocking · 1 raised hand").waitFor();
  await region(page, "Who is here").getByText(/fps/).nth(1).waitFor();
  await page.locator(".screen.fresh img").waitFor();
  await page.screenshot({ path: imagePath("console.png") });
}

await withScope(async (scope) => {
  const host = await startHost(scope, { flags: [...fixedVideo(540, 30), "--idle-time", "0"] });
  const browser = await startChromium(scope);
  const consolePage = await browser.open(host.ready.console, { device: CONSOLE });
  const arrive = await socketGuests(browser, host);
  const players = await seatPlayers(host, browser);
  await pictureConsole(host, consolePage, arrive);
  await consolePage.close();
  await pictureGuests(browser, players);
});
