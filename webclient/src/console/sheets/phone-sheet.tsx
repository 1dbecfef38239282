import { useLayoutEffect } from "preact/hooks";
import { Button } from "../../common/ui";
import { command } from "../api/http";
import { usePolled } from "../api/polling";
import { store } from "../room-store";
import { QRCode } from "../widgets";
import { PrivateSheet } from "./private-sheet";

const refreshMs = 1000;

interface Phone {
  paired: boolean;
  /** The link that pairs one, while it is on offer. */
  url?: string;
  scope: string;
}

export function PhoneSheet() {
  return (
    <PrivateSheet title="Your phone">
      <Pairing />
    </PrivateSheet>
  );
}

function Pairing() {
  const [phone, refresh] = usePolled<Phone>("/phone", refreshMs);
  // A code that this misses lapses by itself.
  useLayoutEffect(() => () => void command("DELETE", "/phone/pairing").catch(() => {}), []);
  if (!phone) return null;

  const { paired, url, scope } = phone;
  const offer = () => store.call("POST", "/phone/pairing").then(refresh);
  const unpair = () => store.call("DELETE", "/phone", undefined, "The phone is unpaired").then(refresh);
  return (
    <>
      <p class="quiet">
        Run the room without leaving the game. Your phone can admit guests, seat them, resume their controls and limit
        the upload.
      </p>
      <div class="line">
        <p class="grow" role="status">
          {paired ? "A phone is paired." : "No phone is paired."}
        </p>
        {paired && <Button label="Unpair" class="danger" onClick={unpair} />}
        <Button label={paired ? "Pair another" : "Pair my phone"} class="primary" disabled={!!url} onClick={offer} />
      </div>
      {url && (
        <>
          <QRCode key={url} path="/phone/qr" title="Pair your phone" />
          <p class="quiet">
            Scan this with the phone’s camera, and bookmark the page that opens. The code works once, for five minutes,
            while it is on show.
            {scope !== "internet" && " The phone has to be on this PC’s network."}
            {paired && " The new phone replaces the old one."}
          </p>
        </>
      )}
    </>
  );
}
