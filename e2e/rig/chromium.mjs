import { chromium } from "playwright-core";
import { NO_AUDIO } from "./audio.mjs";
import { installFakePad } from "./pad.mjs";
import { program } from "./paths.mjs";
import { PATIENCE_MS } from "./wait.mjs";

const DISABLED_FEATURES = [
  // This list replaces Playwright's, so it repeats those of its entries that keep the browser off the network.
  ...["MediaRouter", "DialMediaRouteProvider", "OptimizationHints", "Translate"],
  // For each guest, Chromium would start two more renderers: one for its address bar, and a spare one.
  // They take two thirds of the CPU time that opening a page costs.
  ...["WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "SpareRendererForSitePerProcess"],
].join(",");
// On a machine of nat.mjs nothing can get out, so there the browser behaves as a guest's does.
const ON_LOOPBACK = [
  "--allow-loopback-in-peer-connection",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE 127.0.0.2",
  `--disable-features=WebRtcHideLocalIpsWithMdns,${DISABLED_FEATURES}`,
];

const QUIET = [
  ...["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"],
  ...["--no-first-run", "--disable-gpu", "--no-proxy-server"],
];

export const OFFLINE_ARGS = [...QUIET, ...ON_LOOPBACK];

export const PHONE = { viewport: { width: 844, height: 390 }, hasTouch: true, isMobile: true };
export const UPRIGHT_PHONE = { ...PHONE, viewport: { width: 390, height: 844 } };

function recordPeers() {
  window.peers = [];
  window.stalls = 0;
  let lastHeard;
  // Heartbeats are 200 ms apart, and a stall that makes the host release what is held lasts 650 ms or more.
  function noteHeard() {
    if (performance.now() - lastHeard > 600) window.stalls++;
    lastHeard = performance.now();
  }
  window.RTCPeerConnection = class extends RTCPeerConnection {
    constructor(...args) {
      super(...args);
      window.peers.push(this);
    }
    createDataChannel(label, options) {
      const channel = super.createDataChannel(label, options);
      if (label === "input") window.inputChannel = channel;
      if (label === "input") channel.addEventListener("message", noteHeard);
      return channel;
    }
  };
}

/** A script for a page in another browser. Chromium's pages have it already. */
export const RECORD_PEERS = `(${recordPeers})();`;

async function launch(scope, { speakers, machine, autoplay = true } = {}) {
  const browser = await chromium.launch({
    executablePath: machine?.launcher("chromium") ?? program("chromium"),
    env: { ...process.env, ...(speakers?.env ?? NO_AUDIO) },
    ignoreDefaultArgs: speakers ? ["--mute-audio"] : [],
    args: [
      ...(machine ? [...QUIET, `--disable-features=${DISABLED_FEATURES}`] : OFFLINE_ARGS),
      ...(machine?.trustedKey ? [`--ignore-certificate-errors-spki-list=${machine.trustedKey}`] : []),
      `--autoplay-policy=${autoplay ? "no-user-gesture-required" : "document-user-activation-required"}`,
    ],
  });
  scope.defer(() => browser.close());
  return browser;
}

let shared;

/**
 * A headless Chromium that plays its audio into `speakers`, and runs on a `machine` of nat.mjs, if given.
 * With no options, the scenarios of a file share one. Each page still has a profile of its own, and ends with the scope.
 */
export async function startChromium(scope, options) {
  const isShared = !options && scope.file;
  if (isShared) shared ??= launch(scope.file);
  const browser = await (isShared ? shared : launch(scope, options));
  const pages = [];
  if (isShared) scope.defer(() => Promise.all(pages.map((page) => page.context().close())));

  /** Opens a link as a new guest, with a fake pad, and with the page's connections in `window.peers`. */
  async function open(link, { device = { viewport: { width: 640, height: 400 } }, script } = {}) {
    const page = await browser.newPage(device);
    pages.push(page);
    page.setDefaultTimeout(PATIENCE_MS);
    for (const each of [recordPeers, installFakePad, script].filter(Boolean)) await page.addInitScript(each);
    await page.goto(link);
    return page;
  }

  /** Opens a link, and waits until the guest can watch and play. */
  async function join(link, options) {
    const page = await open(link, options);
    await waitForPlay(page);
    return page;
  }

  /** Ends the browser with no time for its pages to say goodbye. A shared browser is started again when next needed. */
  async function kill() {
    if (isShared) shared = undefined;
    const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
    process.kill(processInfo.find(({ type }) => type === "browser").id, "SIGKILL");
  }

  return { open, join, kill };
}

/** How many peer connections the page has made. With one, it has never reconnected. */
export const peerCount = (page) => page.evaluate(() => window.peers.length);

/** How often the page has heard nothing from the host for long, because either was held up or the link was cut. */
export const stallCount = (page) => page.evaluate(() => window.stalls);

/** Other messages wait up to 5 s for the welcome. Any input ends it, and this one does nothing else. */
export const dismissWelcome = (page) => page.evaluate(() => dispatchEvent(new Event("wheel")));

export const pageState = (page) => page.locator("body").getAttribute("data-state");

export async function waitForState(page, state) {
  try {
    await page.locator(`body[data-state=${state}]`).waitFor({ state: "attached" });
  } catch (cause) {
    const text = await page.locator("body").innerText();
    throw new Error(`the page is ${await pageState(page)}, not ${state}, and says: ${text}`, { cause });
  }
}

/** The video may come before the channels open, and a tap that is made then is lost. An SFU's viewer closes them unused. */
export async function waitForPlay(page) {
  await waitForState(page, "playing");
  await page.waitForFunction(
    () =>
      document.querySelector("video").readyState >= HTMLMediaElement.HAVE_CURRENT_DATA &&
      window.inputChannel?.readyState !== "connecting",
  );
}

/** Waits for the page to give up, and returns the reason that it shows. */
export async function endingMessage(page) {
  await waitForState(page, "ended");
  return page.getByRole("alert").filter({ hasText: /\S/ }).innerText();
}

/** The browser's own figures for the stream of one kind, "video" or "audio". */
export const inboundStats = (page, kind) =>
  page.evaluate(async (kind) => {
    const reports = [...(await window.peers.at(-1).getStats()).values()];
    return reports.find((report) => report.type === "inbound-rtp" && report.kind === kind);
  }, kind);
