import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { start } from "./process.mjs";

const PREFERENCES = {
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "termsofuse.bypassNotification": true,
  "browser.preonboarding.enabled": false,
  "browser.aboutwelcome.enabled": false,
  "media.autoplay.default": 0,
  "media.navigator.mediadatadecoder_h264_enabled": true,
  "media.peerconnection.ice.loopback": true,
  // A page with this permission may use any interface, not only the one with the default route.
  "permissions.default.microphone": 1,
  "media.peerconnection.ice.force_interface": "lo",
  "media.peerconnection.ice.obfuscate_host_addresses": false,
};

// Firefox offers H.264 only once it has downloaded the OpenH264 plug-in, yet decodes with the system's FFmpeg.
// A manifest with no library behind it unlocks the offer, and keeps the test off the network.
function declareH264Plugin(profile) {
  const folder = join(profile, "gmp-fakeopenh264", "1.0");
  mkdirSync(folder, { recursive: true });
  const manifest =
    "Name: fakeopenh264\nDescription: none\nVersion: 1.0\nAPIs: encode-video[h264], decode-video[h264]\n";
  writeFileSync(join(folder, "fakeopenh264.info"), manifest);
  return folder;
}

/** Opens a link in a headless Firefox. Nothing drives it: a test listens to its `speakers`. */
export function openInFirefox(scope, link, speakers) {
  const profile = scope.folder();
  const lines = Object.entries(PREFERENCES).map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`);
  writeFileSync(join(profile, "user.js"), lines.join(""));
  const env = {
    ...speakers.env,
    HOME: profile,
    MOZ_GMP_PATH: declareH264Plugin(profile),
    MOZ_CRASHREPORTER_DISABLE: "1",
  };
  return start(scope, "firefox", ["--headless", "--no-remote", "--profile", profile, link], env);
}
