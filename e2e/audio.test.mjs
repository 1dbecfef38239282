import assert from "node:assert/strict";
import { startAudio } from "./rig/audio.mjs";
import { dismissWelcome, inboundStats, PHONE, startChromium } from "./rig/chromium.mjs";
import { openInFirefox } from "./rig/firefox.mjs";
import { startHost } from "./rig/host.mjs";
import { waitForMotion } from "./rig/pixels.mjs";
import { isStereo, levelsOf, listen, STEREO } from "./rig/samples.mjs";
import { AUDIO, SCREEN, scenario } from "./rig/scenario.mjs";
import { withScope } from "./rig/scope.mjs";
import { startScreen } from "./rig/screen.mjs";
import { eventually } from "./rig/wait.mjs";

const NEEDS = [...SCREEN, ...AUDIO];

/** A host whose game plays tones, and a second sound server as the guest's speakers. */
async function shareTones(scope, tones) {
  const screen = await startScreen(scope, 320, 240);
  const [audio, speakers] = [await startAudio(scope), await startAudio(scope)];
  if (tones) audio.play(tones);
  return { screen, audio, speakers, host: await startHost(scope, { screen, audio }) };
}

const isSilent = (level) => assert.ok(level("left", 440) < -60, "sound is playing");

const BROWSERS = {
  chromium: async (scope, link, speakers) => (await startChromium(scope, { speakers })).join(link),
  firefox: openInFirefox,
};

for (const [browser, open] of Object.entries(BROWSERS)) {
  scenario(`left and right stay 30 dB apart in ${browser}`, [...NEEDS, browser], async (scope) => {
    const { host, speakers } = await shareTones(scope, STEREO);
    for (const link of Object.values(host.links)) {
      await listen(speakers, isSilent);
      await withScope(async (visit) => {
        await open(visit, link, speakers);
        await listen(speakers, isStereo);
      });
    }
  });
}

scenario("after a silence in which few packets come, 47 Hz is within 3 dB of 750 Hz", NEEDS, async (scope) => {
  const { host, audio, speakers } = await shareTones(scope);
  const page = await BROWSERS.chromium(scope, host.links.player, speakers);
  await eventually(async () => {
    const { timestamp, lastPacketReceivedTimestamp } = await inboundStats(page, "audio");
    assert.ok(timestamp - lastPacketReceivedTimestamp > 200, "silence is still sent as it plays");
  });
  audio.play({ left: [47, 750], right: [47, 750] });
  await listen(speakers, (level) => {
    for (const side of ["left", "right"]) {
      const [bass, middle] = [level(side, 47), level(side, 750)];
      assert.ok(Math.abs(middle) < 3 && Math.abs(bass - middle) <= 3, `47 Hz: ${bass} dB, 750 Hz: ${middle} dB`);
    }
  });
});

scenario("nothing ties the picture to the sound's buffer", NEEDS, async (scope) => {
  const { host } = await shareTones(scope, STEREO);
  const browser = await startChromium(scope);
  for (const link of Object.values(host.links)) {
    const page = await browser.join(link);
    await page.waitForFunction(() => document.querySelector("audio").srcObject);
    const seen = await page.evaluate(() => {
      const [peer] = window.peers;
      const { receiver } = peer.getTransceivers().find((each) => each.receiver.track.kind === "video");
      const tracks = (element) =>
        document
          .querySelector(element)
          .srcObject.getTracks()
          .map((track) => track.kind);
      return {
        offer: peer.remoteDescription.sdp,
        extensions: receiver.getParameters().headerExtensions.map((extension) => extension.uri),
        floor: receiver.jitterBufferTarget ?? 0,
        tracks: [tracks("video"), tracks("audio")],
      };
    });
    const streams = [...seen.offer.matchAll(/^a=msid:(\S+)/gm)].map((match) => match[1]);
    assert.equal(new Set(streams).size, 2, `the stream IDs are ${streams}`);
    assert.deepEqual(seen.tracks, [["video"], ["audio"]]);
    assert.ok(seen.extensions.includes("http://www.webrtc.org/experiments/rtp-hdrext/playout-delay"));
    assert.equal(seen.floor, 0);
  }
});

scenario("where autoplay is refused, the picture moves muted and one tap turns on sound", NEEDS, async (scope) => {
  const { host, screen, speakers } = await shareTones(scope, STEREO);
  await screen.startProbe(20);
  const browser = await startChromium(scope, { speakers, autoplay: false });
  for (const link of Object.values(host.links)) {
    await listen(speakers, isSilent);
    const page = await browser.open(link, { device: PHONE });

    // Playwright's own calls into a page count as a user's gesture, which would allow autoplay.
    const devtools = await page.context().newCDPSession(page);
    const look = () => {
      const video = document.querySelector("video");
      return {
        moving: !video.paused && video.getVideoPlaybackQuality().totalVideoFrames > 20,
        mutedInline: video.muted && video.playsInline,
        touched: navigator.userActivation.hasBeenActive,
      };
    };
    await eventually(async () => {
      const { result } = await devtools.send("Runtime.evaluate", { expression: `(${look})()`, returnByValue: true });
      assert.deepEqual(result.value, { moving: true, mutedInline: true, touched: false });
    });
    isSilent(levelsOf(await speakers.record(1)));

    await dismissWelcome(page);
    await page.getByRole("button", { name: /sound/i }).tap();
    await listen(speakers, isStereo);
    await waitForMotion(page);
    await page.close();
  }
});
