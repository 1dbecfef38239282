import { Button, toast } from "../../common/ui";
import type { Right } from "../../sdk/status";
import { useRoom } from "../hooks";
import { rightQuestion } from "../logic/questions";
import { keyboardMouseHolders } from "../logic/widening";
import { type Outcome, store } from "../room-store";
import { changeSettings } from "../settings-store";
import { Group, LiveSwitch } from "../widgets";
import { agreeForThisSource } from "./question-sheet";

const rights = [
  ["pad", "Pad", "Takes a free seat."],
  ["keyboard", "Keyboard", "Types on this PC."],
  ["mouse", "Mouse", "Points and clicks on this PC."],
] as const;

/** What all who come by the invite may use, whether they are here or yet to come. */
export function EveryoneRights({ allow }: { allow: Right[] }) {
  const room = useRoom();

  async function setRight(right: Right, on: boolean): Promise<Outcome> {
    let others = allow.filter((held) => held !== right);
    let agreed = on || others.length > 0;
    if (!agreed) toast("refused", "Guests need something to play with. Switch another on first, or use Freeze.");
    if (on && right !== "pad") {
      agreed = await agreeForThisSource(rightQuestion(right, "everyone", room.source));
      // The rights may have changed while the question was open.
      others = others.filter((held) => store.room.value?.allow.includes(held));
    }
    if (agreed) return changeSettings({ allow: on ? [...others, right] : others });
    store.discardDrafts();
    return "refused";
  }

  return (
    <Group title="Everyone with your invite may use">
      {rights.map(([right, label, hint]) => (
        <LiveSwitch
          key={right}
          setting={`allow ${right}`}
          label={label}
          hint={hint}
          checked={allow.includes(right)}
          onChange={(on) => setRight(right, on)}
        />
      ))}
      <small>A change here also takes back anything more that you gave one guest.</small>
      <Button
        label="Pads only, for everyone"
        disabled={keyboardMouseHolders(room) === ""}
        onClick={() => changeSettings({ allow: ["pad"] })}
      />
    </Group>
  );
}
