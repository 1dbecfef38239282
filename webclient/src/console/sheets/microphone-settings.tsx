import { Button } from "../../common/ui";
import { usePolled } from "../api/polling";
import type { Microphone, Settings } from "../api/types";
import { useRoom } from "../hooks";
import { KeyHint } from "../hotkeys";
import { meterShare, microphoneChoices } from "../logic/settings";
import { changeSettings } from "../settings-store";
import { ChoiceField, Group, LiveSwitch } from "../widgets";

const levelPollMs = 100;
const devicePollMs = 2000;

export function MicrophoneSettings({ settings: { mic, mic_device, mic_muted } }: { settings: Settings }) {
  const devices = usePolled<Microphone[]>("/microphones", devicePollMs)[0] ?? [];
  return (
    <Group title="Microphone">
      <LiveSwitch
        setting="mic"
        label="Guests hear my voice"
        hint="Use headphones, or they hear the game twice."
        checked={mic}
        onChange={(on) => changeSettings({ mic: on })}
      />
      <ChoiceField
        label="Which microphone"
        hint={devices.length === 0 ? "None has been found on this PC." : ""}
        value={mic_device}
        choices={microphoneChoices(devices, mic_device)}
        onChange={(device) => changeSettings({ mic_device: device })}
      />
      {mic && <Voice muted={mic_muted} />}
    </Group>
  );
}

/** Two buttons in place of one switch, so that a second press cannot undo a mute. */
function Voice({ muted }: { muted: boolean }) {
  const [reading] = usePolled<{ level: number; problem: string }>("/microphone", levelPollMs);
  const { level = 0, problem = "" } = reading ?? {};
  const { blank } = useRoom();
  const state = muted ? "Muted" : problem ? "Not heard" : blank ? "Silenced" : "Live";
  return (
    <>
      <div class="voice">
        <span role="status" class={state === "Live" ? "exposing" : "quiet"}>
          {state}
        </span>
        <meter aria-label="Microphone level" value={meterShare(level)} />
        <Button label="Mute" onClick={() => changeSettings({ mic_muted: true })}>
          <KeyHint action="mute" />
        </Button>
        <Button label="Unmute" disabled={!muted} onClick={() => changeSettings({ mic_muted: false })} />
      </div>
      {problem && <p class="notice warning">{problem}</p>}
    </>
  );
}
