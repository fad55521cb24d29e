// Turns the wheel once in each of 30 frames. Gives the frames a second, and when it stopped.
async (canvas) => {
  const box = canvas.getBoundingClientRect();
  const at = { clientX: box.x + box.width / 2, clientY: box.y + box.height / 2, bubbles: true };
  const began = performance.now();
  for (let turn = 0; turn < 30; turn++) {
    canvas.dispatchEvent(new WheelEvent("wheel", { deltaY: -25, cancelable: true, ...at }));
    await new Promise(requestAnimationFrame);
  }
  return [30000 / (performance.now() - began), performance.now()];
}
