// Plays the sound that the server mixes for each tick: 16-bit stereo at 48 kHz.

const SAMPLE_RATE = 48000, LEAD_SECONDS = 0.07, MAX_LEAD_SECONDS = 0.3;

class Sound {
  constructor() {
    this.due = 0;
    // A browser lets a page make sound only after a key or a click.
    for (const type of ["keydown", "pointerdown"]) {
      addEventListener(type, () => (this.context ??= new AudioContext({ sampleRate: SAMPLE_RATE })).resume(), true);
    }
  }

  play(bytes) {
    const context = this.context;
    if (context?.state !== "running" || document.hidden || this.due > context.currentTime + MAX_LEAD_SECONDS) return;
    const samples = new Int16Array(bytes.buffer, bytes.byteOffset, bytes.length / 2);
    const buffer = context.createBuffer(2, samples.length / 2, SAMPLE_RATE);
    for (const side of [0, 1]) {
      const channel = buffer.getChannelData(side);
      for (let i = 0; i < channel.length; i++) channel[i] = samples[2 * i + side] / 32768;
    }
    if (this.due < context.currentTime) this.due = Math.ceil((context.currentTime + LEAD_SECONDS) * SAMPLE_RATE) / SAMPLE_RATE;
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    source.start(this.due);
    this.due += buffer.duration;
  }
}
