// The camera looks at the subject. Following, it turns with it; orbiting, it keeps its direction.

const HEADING_MEMORY_TICKS = 40;

class Camera {
  constructor(canvas, onChange) {
    this.follows = true;
    this.subject = null;
    this.aimAt(null, 1);
    onDrag(canvas, (event, dx, dy) => {
      if (event.buttons > 1 || event.shiftKey) this.panBy(dx / canvas.clientHeight, dy / canvas.clientHeight);
      else {
        this.yaw -= dx * 0.008;
        this.pitch = clamp(this.pitch + dy * 0.006, -0.2, 1.55);
      }
      onChange();
    });
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.distance = clamp(this.distance * Math.exp(Math.sign(event.deltaY) * 0.12), 0.5, 2000);
      onChange();
    }, { passive: false });
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  aimAt(subject, reach) {
    Object.assign(this, { subject, yaw: Math.PI - 0.7, pitch: 0.27, pan: [0, 0, 0], heading: 0 });
    this.distance = 2.2 + 2.2 * reach;
    this.lift = subject && isSkater(subject) ? 0.9 : 0.3;
  }

  /** Changes the mode without moving the picture. */
  setFollows(follows, tick) {
    if (follows !== this.follows) this.yaw += (follows ? -1 : 1) * this.headingAt(tick);
    this.follows = follows;
    if (follows) this.pan = [0, 0, 0];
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

  panBy(right, down) {
    const view = lookFrom(this.eye), metres = (2 * this.distance) / FOCAL_LENGTH;
    this.pan = this.pan.map((value, i) => value + (down * view[4 * i + 1] - right * view[4 * i]) * metres);
  }

  at(tick) {
    const yaw = this.yaw + (this.follows ? this.headingAt(tick) : 0), level = Math.cos(this.pitch);
    this.eye = [level * Math.sin(yaw), Math.sin(this.pitch), level * Math.cos(yaw)].map((v) => v * this.distance);
    const position = this.subject?.translation(tick) ?? [0, 0, 0];
    return { eye: this.eye, target: addScaled(addScaled(position, this.pan, 1), [0, 1, 0], this.lift) };
  }
}
