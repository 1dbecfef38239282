import { html } from "../common/dom";
import { field, textBox, toggle } from "./fields";
import type { ReachSettings } from "./room";

/** A setting's key, label and hint, and an example unless it is a switch. */
type Setting = [key: keyof ReachSettings, label: string, hint: string, example?: string];

const secrets = ["hub_key", "turn_secret"];
const routes: Record<string, Setting[]> = {
  "Through your router": [
    ["upnp", "Ask the router", "It opens the port by UPnP. Try this first."],
    [
      "public_ip",
      "Public address",
      "If you forward the port yourself. “auto” takes it from the STUN server.",
      "203.0.113.7",
    ],
  ],
  "Through a tunnel, with no open port": [
    ["public_url", "Tunnel address", "A tunnel or proxy that leads to the guests' port.", "https://play.example.org"],
    ["stun", "STUN server", "Finds a direct way for the game.", "stun.example.org:3478"],
  ],
  "Through a hub": [
    ["hub", "Hub address", "A passpad hub. It works behind any router.", "https://hub.example.org"],
    ["hub_key", "Hub key", "If the hub asks for one.", "Kept if left empty"],
  ],
  "Relay and privacy": [
    ["turn", "Relays", "TURN servers, with spaces between.", "turn:turn.example.org"],
    ["turn_secret", "Relay secret", "What the relay shares with this PC.", "Kept if left empty"],
    ["hide_ip", "Hide my address", "Everything goes through a hub or a relay, which adds delay."],
  ],
  "Your own name and HTTPS": [
    ["domain", "Domain", "Gets a certificate by itself, unless you give one.", "play.example.org"],
    ["tls_cert", "Certificate file", "A chain in PEM, on this PC.", ""],
    ["tls_key", "Key file", "Its private key.", ""],
    ["acme_email", "Contact email", "For the certificate's account.", ""],
    ["acme_directory", "ACME directory", "Where to order the certificate.", "Let's Encrypt"],
    ["acme_ca", "ACME root file", "A root to trust for that directory.", ""],
  ],
};

/** Every reach setting, by route. */
export function reachForm() {
  const inputs = new Map<keyof ReachSettings, HTMLInputElement>();
  const sections = Object.entries(routes).map(([title, settings]) => {
    const fields = settings.map(([key, label, hint, example]) => {
      const input = example === undefined ? toggle() : textBox(example, secrets.includes(key) ? "password" : "text");
      inputs.set(key, input);
      return field(label, hint, input);
    });
    return { settings, element: html("details", {}, html("summary", {}, title), ...fields) };
  });

  return {
    elements: sections.map(({ element }) => element),
    read(): ReachSettings {
      const entries = [...inputs].map(([key, { type, checked, value }]) => {
        if (key === "turn") return [key, value.split(/[\s,]+/).filter(Boolean)];
        return [key, type === "checkbox" ? checked : value.trim()];
      });
      return Object.fromEntries(entries);
    },
    fill(saved: ReachSettings) {
      for (const [key, input] of inputs) {
        if (input.type === "checkbox") input.checked = saved[key] === true;
        else input.value = [saved[key] ?? ""].flat().join(" ");
      }
      sections.forEach(({ element, settings }, index) => {
        element.open = index === 0 || settings.some(([key]) => saved[key]);
      });
    },
  };
}
