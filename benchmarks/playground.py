"""Frames that the browser shows per second while the playground plays."""

from .sliders import bench
from .timing import heading, row

SECONDS = 6
NETWORKS = {"defaults": ("", 15), "4 layers of 8": ("p.controls['layers'].value, p.controls['units'].value = 4, 8", 8)}
COUNT = """(image, seconds) => new Promise(resolve => {
    let frames = 0;
    image.addEventListener('load', () => frames++);
    setTimeout(() => resolve(frames / seconds), 1000 * seconds);
})"""


def main():
    heading("Network", "Frames a second", "Target")
    with bench() as lab:
        for name, (setting, target) in NETWORKS.items():
            cell = lab.run(1, f"p = ours('playground')\np.build()\n{setting}\np")
            cell.get_by_role("button", name="Play").click()
            row(name, f"{cell.locator('.jp-OutputArea img').evaluate(COUNT, SECONDS):.0f}", target)
