/** Browsers decode Opus as mono unless their own description asks for stereo. */
export function withStereo(sdp: string): string {
  const payloadType = /^a=rtpmap:(\d+) opus\//im.exec(sdp)?.[1];
  if (!payloadType) return sdp;
  return sdp.replace(new RegExp(`^(a=fmtp:${payloadType} )(.*)$`, "m"), (_line, prefix: string, list: string) => {
    const others = list.split(";").filter((parameter) => !parameter.trim().startsWith("stereo="));
    return prefix + [...others, "stereo=1"].join(";");
  });
}

/** Without this in its own description, libwebrtc decodes a keyframe whose first packets are lost. */
export function withWholeKeyframes(sdp: string): string {
  return sdp.replace(/^a=fmtp:\d+ .*profile-level-id=.*$/gm, (line) =>
    line.includes("sps-pps-idr-in-keyframe=") ? line : `${line};sps-pps-idr-in-keyframe=1`,
  );
}

/**
 * Browsers answer with H.264 level 3.1 whatever they can decode, so each format takes its level in the offer instead.
 * A device that then falls behind says so with a ceiling. Any other level is the device's own, and stays.
 */
export function withOfferedLevel(answer: string, offer: string): string {
  const format = /^(a=fmtp:(\d+) .*profile-level-id=\w{4})(\w\w)/gim;
  return answer.replace(format, (all, start: string, payloadType: string, answered: string) => {
    if (answered.toLowerCase() !== "1f") return all;
    const level = new RegExp(`^a=fmtp:${payloadType} .*profile-level-id=\\w{4}(\\w\\w)`, "m").exec(offer)?.[1];
    return level ? start + level : all;
  });
}

/**
 * The host sends ULPFEC only with the dependency descriptor. Firefox reads that extension once it is agreed, but does
 * not put it in an answer by itself. A browser that takes FlexFEC has no need of it.
 */
export function withDependencyDescriptor(answer: string, offer: string): string {
  const line = /^a=extmap:\d+ \S+#dependency-descriptor-rtp-header-extension$/m.exec(offer)?.[0];
  if (!line || /#dependency-descriptor-| flexfec-03\//.test(answer)) return answer;
  return answer.replace(/^a=rtpmap:\d+ ulpfec\//im, (rtpmap) => `${line}\r\n${rtpmap}`);
}

/** Gives video and audio a stream ID each. With one between them, a browser delays the video to match the audio. */
export function withSeparateStreams(sdp: string): string {
  return sdp.replace(/^m=(\w+)(?:.*\r?\n(?!m=))*.*/gm, (section, kind: string) =>
    section.replace(/^(a=msid:|a=ssrc:\d+ (?:msid|mslabel|cname):)\S+/gm, `$1${kind}`),
  );
}
