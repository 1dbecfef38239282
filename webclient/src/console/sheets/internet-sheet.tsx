import { useEffect } from "preact/hooks";
import { Button, useValue } from "../../common/ui";
import { usePolled } from "../api/polling";
import type { Installation, InternetPlan } from "../api/types";
import { keepToThisNetwork, openToInternet } from "../internet-actions";
import { plannedContacts } from "../logic/contacts";
import { store } from "../room-store";
import { Group } from "../widgets";
import { AdvancedInternetSheet } from "./advanced-internet-sheet";
import { Sheet } from "./sheet";
import { openSheet, useCloseSheet } from "./stack";

/** The plan changes when cloudflared is installed. */
const planPollMs = 2000;
const termsURL =
  "https://developers.cloudflare.com/cloudflare-one/connections/connect-networks/do-more-with-tunnels/trycloudflare/";

/** The one consent. It shows no address, so it need not be kept from guests. */
export function InternetSheet() {
  const [reach, close] = [useValue(store.reach), useCloseSheet()];
  const [plan, refreshPlan] = usePolled<InternetPlan>("/internet", planPollMs);
  useEffect(() => void refreshPlan(), [reach, refreshPlan]);
  if (!reach || !plan) return <Sheet title="Invite over the internet">{null}</Sheet>;
  const { settings, link } = reach;
  function agree() {
    openToInternet(settings);
    close();
  }
  return (
    <Sheet title="Invite over the internet">
      <p>
        {settings.internet
          ? "passpad keeps a way open for distant friends, at each start."
          : "passpad finds a way for distant friends, now and at each start."}
      </p>
      {plan.install && <GetCloudflared {...plan.install} />}
      <Group title={settings.internet ? "It contacts" : "It will contact"}>
        <ul class="bullets">
          {plannedContacts(plan, settings).map((line) => (
            <li key={line}>{line}</li>
          ))}
        </ul>
        {plan.router && <p class="quiet">Friends who join can learn your public IP address.</p>}
      </Group>
      {plan.tunnel && <TunnelTerms />}
      {!settings.internet && <Button label="Agree and copy invite" class="primary large" onClick={agree} />}
      <div class="pair">
        <Button label="Advanced setup" onClick={() => openSheet(<AdvancedInternetSheet />)} />
        {link.state !== "off" && (
          <Button label="Keep to this network" onClick={async () => (await keepToThisNetwork(settings)) && close()} />
        )}
      </div>
    </Sheet>
  );
}

function GetCloudflared({ text, url }: Installation) {
  return (
    <Group title="First, get cloudflared">
      <p>
        This PC lacks cloudflared, Cloudflare's free program for the tunnel. {text} passpad then finds it by itself.
      </p>
      {url && (
        <a class="outward" href={url} target="_blank" rel="noreferrer">
          Download cloudflared
        </a>
      )}
      <p class="quiet">
        You can go on without it if your router agrees. The link then has no HTTPS, so each friend knocks, and you let
        them in.
      </p>
    </Group>
  );
}

function TunnelTerms() {
  return (
    <Group title="The tunnel's terms">
      <ul class="bullets">
        <li>Cloudflare offers it free, for testing and development only, and does not promise that it stays up.</li>
        <li>By using cloudflared, you accept Cloudflare's licence, terms and privacy policy.</li>
        <li>Cloudflare can read the page and your link's code. The game does not pass through it.</li>
        <li>The link is new at each start, so you send it again each time.</li>
      </ul>
      <a class="outward" href={termsURL} target="_blank" rel="noreferrer">
        Read Cloudflare's page on these tunnels
      </a>
    </Group>
  );
}
