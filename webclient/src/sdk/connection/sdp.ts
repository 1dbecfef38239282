/** Browsers decode Opus as mono unless their own description asks for stereo. */
export function withStereo(sdp: string): string {
  const payloadType = /^a=rtpmap:(\d+) opus\//im.exec(sdp)?.[1];
  if (!payloadType) return sdp;
  return sdp.replace(new RegExp(`^(a=fmtp:${payloadType} )(.*)$`, "m"), (_line, prefix: string, list: string) => {
    const others = list.split(";").filter((parameter) => !parameter.trim().startsWith("stereo="));
    return prefix + [...others, "stereo=1"].join(";");
  });
}

/** Gives picture and sound a stream ID each. With one between them, a browser delays the picture to match the sound. */
export function withStreamsApart(sdp: string): string {
  return sdp.replace(/^m=(\w+)(?:.*\r?\n(?!m=))*.*/gm, (section, kind: string) =>
    section.replace(/^(a=msid:|a=ssrc:\d+ (?:msid|mslabel|cname):)\S+/gm, `$1${kind}`),
  );
}
