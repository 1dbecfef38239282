import { nameOf } from "../../common/text";
import { Button, Observable, useValue } from "../../common/ui";
import { usePolled } from "../api/polling";
import type { Invite, NewInvite } from "../api/types";
import { voidInvitesQuestion } from "../logic/questions";
import { store } from "../room-store";
import { Group, PeopleList, SecretLink } from "../widgets";
import { InviteForm } from "./invite-form";
import { PrivateSheet } from "./private-sheet";
import { agreeTo } from "./question-sheet";

const refreshMs = 1000;
/** The host gives an invite's link only once, so it is kept when the sheet closes. */
const newest = new Observable<NewInvite | undefined>(undefined);

const expiryText = ({ expires }: Invite) =>
  `until ${new Date(expires).toLocaleString("en-GB", { weekday: "short", hour: "2-digit", minute: "2-digit" })}`;

export function InvitesSheet() {
  return (
    <PrivateSheet title="Single-use invites">
      <Invites />
    </PrivateSheet>
  );
}

function Invites() {
  const made = useValue(newest);
  const [oldestFirst, refresh] = usePolled<Invite[]>("/invites", refreshMs);
  const unused = oldestFirst && [...oldestFirst].reverse();

  function onMade(invite: NewInvite) {
    newest.value = invite;
    refresh();
  }
  const voidAt = (path: string, done: string) => store.call("DELETE", path, undefined, done).then(refresh);
  const voidAll = async () => (await agreeTo(voidInvitesQuestion)) && voidAt("/invites", "Unused invites voided");
  return (
    <>
      <p class="quiet">An invite lets one browser in, within a day, without knocking.</p>
      <InviteForm onMade={onMade} />
      {made && unused?.some(({ id }) => id === made.id) && (
        <Group title="Your new invite">
          <p class="name quiet">{made.name ? `For ${made.name}` : "For a guest with no name"}</p>
          <SecretLink title="Invite" link={made.url} />
        </Group>
      )}
      <Group title="Unused invites">
        <PeopleList
          people={unused}
          label="Search invites"
          empty="There are none."
          beside={<Button label="Void unused invites" class="danger" onClick={voidAll} />}
        >
          {(invite) => (
            <>
              <span class="name grow">{nameOf(invite)}</span>
              <small>{expiryText(invite)}</small>
              <Button
                label="Void"
                onClick={() => voidAt(`/invites/${encodeURIComponent(invite.id)}`, "Invite voided")}
              />
            </>
          )}
        </PeopleList>
      </Group>
    </>
  );
}
