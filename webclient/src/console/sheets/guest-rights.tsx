import { nameOf } from "../../common/text";
import type { Right } from "../../sdk/status";
import type { Guest } from "../api/types";
import { useRoom } from "../hooks";
import { rightQuestion } from "../logic/questions";
import { type Outcome, store } from "../room-store";
import { ButtonPicker, Group, LiveSwitch } from "../widgets";
import { agreeForThisSource } from "./question-sheet";

const rights = [
  ["pad", "Pad", "May take a free seat. Switching it off frees theirs."],
  ["keyboard", "Keyboard", "Types on this PC."],
  ["mouse", "Mouse", "Points and clicks on this PC."],
] as const;

/** What one guest may do, and which buttons are blocked for them. */
export function GuestRights({ guest }: { guest: Guest }) {
  const { source } = useRoom();
  const { id, name } = guest;
  const patch = (change: object) => store.change("PATCH", `/guests/${id}`, change);

  async function setRight(right: Right, on: boolean): Promise<Outcome> {
    const agreed = !on || right === "pad" || (await agreeForThisSource(rightQuestion(right, nameOf(guest), source)));
    // Their rights may have changed while the question was open.
    const others = store.guest(id)?.rights.filter((held) => held !== right);
    if (agreed && others) return patch({ rights: on ? [...others, right] : others });
    store.discardDrafts();
    return "refused";
  }

  return (
    <>
      <Group title="What they may use">
        {rights.map(([right, label, hint]) => (
          <LiveSwitch
            key={right}
            setting={`${id} ${right}`}
            label={label}
            hint={hint}
            checked={guest.rights.includes(right)}
            onChange={(on) => setRight(right, on)}
          />
        ))}
        <LiveSwitch
          setting={`${id} keep_keys`}
          label="Keep keys between turns"
          hint={
            guest.keys_paused
              ? "Their turn is over, so their keys and mouse do nothing."
              : "Otherwise keys and mouse stop when their turn ends."
          }
          checked={guest.keep_keys}
          onChange={(on) => patch({ keep_keys: on })}
        />
        <LiveSwitch
          setting={`${id} approved`}
          label="Show their name on stream"
          hint={`The overlay calls them “${guest.public_name}”.`}
          checked={guest.approved}
          data-meaning={name}
          onChange={(on) => patch({ approved: on, named: on ? name : "" })}
        />
      </Group>
      <Group title="Blocked buttons">
        <ButtonPicker
          hint="For this guest alone. Those that are blocked for everyone are under Rules."
          setting={`${id} withhold`}
          ticked={guest.own_withhold}
          fixed={guest.withheld}
          onChange={(withhold) => patch({ withhold })}
        />
      </Group>
    </>
  );
}
