// The camera: the game's own, or a free one on the subject that follows its turns or orbits it.

const HEADING_MEMORY_TICKS = 40;
const FOCAL_LENGTH = 2.3;

class Camera {
  constructor(canvas, onChange) {
    Object.assign(this, { mode: "follow", onChange });
    this.aimAt(null);
    onDrag(canvas, (event, dx, dy) => {
      if (event.buttons > 1 || event.shiftKey) this.panBy(dx / canvas.clientHeight, dy / canvas.clientHeight);
      else this.turnBy(-dx * 0.008, dy * 0.006);
    });
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoomBy(Math.sign(event.deltaY));
    }, { passive: false });
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  aimAt(subject) {
    Object.assign(this, { subject, yaw: Math.PI - 0.7, pitch: 0.27, pan: [0, 0, 0] });
    const isPerson = subject && isSkater(subject);
    this.distance = 2.2 + 2.2 * (subject ? reachOf(subject) : 1);
    this.lift = isPerson ? 0.9 : 0.3;
  }

  /** Between following and orbiting, the picture does not move. */
  setMode(mode, tick) {
    const turns = (name) => name !== "orbit";
    this.yaw += (turns(this.mode) - turns(mode)) * this.headingAt(tick);
    this.mode = mode;
    if (mode === "follow") this.pan = [0, 0, 0];
  }

  /** The mean of the recent past, so that the same tick always gives the same picture. */
  headingAt(tick) {
    let x = 0, z = 0;
    for (let back = 0; this.subject && back <= HEADING_MEMORY_TICKS; back += 2) {
      const left = columnOf(placement(undefined, this.subject.rotation(tick - back)), 0);
      x -= left[2];
      z += left[0];
    }
    return Math.atan2(x, z);
  }

  turnBy(yaw, pitch) {
    this.yaw += yaw;
    this.pitch = clamp(this.pitch + pitch, -0.2, 1.55);
    if (yaw || pitch) this.onChange();
  }

  zoomBy(steps) {
    this.distance = clamp(this.distance * Math.exp(steps * 0.12), 0.5, 2000);
    this.onChange();
  }

  panBy(right, down) {
    const view = lookFrom(this.eye ?? [0, 0, 1]), metres = (2 * this.distance) / FOCAL_LENGTH;
    this.pan = this.pan.map((value, i) => value + (down * view[4 * i + 1] - right * view[4 * i]) * metres);
    if (right || down) this.onChange();
  }

  /** `own` is the node of the game's camera, and `ground` the map's meshes. `eye` is relative to `target`. */
  at(tick, own, ground) {
    if (this.mode === "game" && own) {
      const view = own.view(tick), target = view.slice(3, 6), eye = addScaled(view.slice(0, 3), target, -1);
      if (Math.hypot(eye[0], eye[2]) < 1e-3) eye[2] -= 1e-2; // straight down has no left and right
      return { eye, target, focal: 1 / Math.tan((view[6] * Math.PI) / 360) };
    }
    const yaw = this.yaw + (this.mode === "orbit" ? 0 : this.headingAt(tick)), level = Math.cos(this.pitch);
    const eye = (this.eye = [level * Math.sin(yaw), Math.sin(this.pitch), level * Math.cos(yaw)].map((v) => v * this.distance));
    const position = this.subject?.translation(tick) ?? [0, 0, 0];
    const target = addScaled(addScaled(position, this.pan, 1), [0, 1, 0], this.lift);
    eye[1] = heightAboveGround(addScaled(target, eye, 1), ground) - target[1];
    return { eye, target, focal: FOCAL_LENGTH };
  }
}
