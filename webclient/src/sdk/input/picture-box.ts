export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** Where a video's picture lies in the window, less borders, padding and the bars of a centred `object-fit: contain`. */
export function pictureBox(video: HTMLVideoElement): Box {
  const style = getComputedStyle(video);
  const inset = (side: "Left" | "Top" | "Right" | "Bottom") =>
    Number.parseFloat(style[`padding${side}`]) + Number.parseFloat(style[`border${side}Width`]);
  const outer = video.getBoundingClientRect();
  const content = {
    left: outer.left + inset("Left"),
    top: outer.top + inset("Top"),
    width: outer.width - inset("Left") - inset("Right"),
    height: outer.height - inset("Top") - inset("Bottom"),
  };
  return style.objectFit === "fill" ? content : contain(content, video.videoWidth / video.videoHeight);
}

function contain(room: Box, shape: number): Box {
  const width = Math.min(room.width, room.height * shape);
  const height = width / shape;
  return { left: room.left + (room.width - width) / 2, top: room.top + (room.height - height) / 2, width, height };
}
